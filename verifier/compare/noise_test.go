package compare

import (
	"slices"
	"testing"
	"time"
)

func textChange(old, new string) Change {
	return Change{Widget: Text, Property: Text, Old: old, New: new, place: "#said text"}
}

func TestOnlyWhatVariesIsMasked(t *testing.T) {
	for _, test := range []struct {
		name string
		// first and second are what one build showed in two runs. want is the message for old and new, or "" for no difference.
		first, second, old, new, want string
	}{
		{"a time", "Saved 3 at 09:34:01", "Saved 3 at 09:34:07", "Saved 4 at 09:35:11", "Saved 4 at 09:35:12", ""},
		{"the number beside it", "Saved 3 at 09:34:01", "Saved 3 at 09:34:07", "Saved 4 at 09:35:11", "Saved 5 at 09:35:12", `text was "Saved 4 at 09:35:▒", is "Saved 5 at 09:35:▒"`},
		{"the hour beside it", "At 09:34:01", "At 09:34:07", "At 09:35:11", "At 10:35:12", `text was "At 09:35:▒", is "At 10:35:▒"`},
		{"a word for an id", "Order 17 is sent", "Order 18 is sent", "Order 19 is sent", "Order undefined is sent", `text was "Order ▒ is sent", is "Order undefined is sent"`},
		{"an id of letters", "Key 3fa2-beef-77 made", "Key 91c0-12ab-e4 made", "Key dead-0001-aa made", "Key 77e1-face-10 made", ""},
		{"more words", "Sent now by Ada", "Sent 2 minutes ago by Ada", "Sent an hour ago by Bob", "Sent now by Bob", ""},
		{"the words after those", "Sent now by Ada", "Sent 2 minutes ago by Ada", "Sent an hour ago by Bob", "Sent now by Eve", `text was "Sent ▒ by Bob", is "Sent ▒ by Eve"`},
		{"a word that comes twice", "1 of 3, file 7 of 90", "1 of 3, file 7 of 91", "1 of 3, file 7 of 92", "1 of 4, file 7 of 93", `text was "1 of 3, file 7 of ▒", is "1 of 4, file 7 of ▒"`},
		{"no spaces", "已保存3项于0901", "已保存3项于0907", "已保存4项于0911", "已保存5项于0912", `text was "已保存4项于▒", is "已保存5项于▒"`},
	} {
		var noise Noise
		noise.Learn(textChange(test.first, "x"), textChange(test.second, "x"))
		got := ""
		if change, isLeft := noise.Sift(textChange(test.old, test.new)); isLeft {
			got = change.Message()
		}
		if got != test.want || len(noise.Listed) != 1 {
			t.Errorf("%s: got %q, listed as %q; want %q", test.name, got, noise.Listed, test.want)
		}
	}
}

func TestBareNumberIsMaskedOnlyInItsOwnWidget(t *testing.T) {
	var noise Noise
	noise.Learn(textChange("17", "18"), textChange("19", "20"))
	other := textChange("2", "3")
	other.place = "#count text"
	if _, isLeft := noise.Sift(other); !isLeft {
		t.Error("another widget's number is masked too")
	}
}

func TestChangeThatFailsToRepeatIsMaskedOnlyAfterSeveralTimes(t *testing.T) {
	var noise Noise
	toast := Change{Property: Presence, Old: `text "Saved"`}
	for doubts := range mostDoubts + 1 {
		if _, isLeft := noise.Sift(toast); isLeft != (doubts < mostDoubts) {
			t.Fatalf("after %d doubts it is left: %t", doubts, isLeft)
		}
		noise.Doubt(toast)
	}
}

func TestRecordedBuildMayTellItsOwnDay(t *testing.T) {
	recorded, today := time.Date(2026, 3, 9, 10, 20, 0, 0, time.UTC), time.Date(2026, 4, 22, 15, 44, 0, 0, time.UTC)
	noise := Noise{Periods: func() [2]Period { return [2]Period{{recorded, recorded}, {today, today}} }}
	for _, test := range []struct {
		old, new string
		differs  bool
	}{
		{"Made 2026-03-09 11:20", "Made 2026-04-22 16:44", false},
		{"Monday, March 9, 2026", "Wednesday, April 22, 2026", false},
		{"Opened 3 days ago", "Opened last month", false},
		{"Due 2026-05-01", "Due 2026-05-02", true},
		{"Made 2026-03-09 by Ada", "Made 2026-04-22 by Bob", true},
	} {
		if _, differs := noise.Sift(textChange(test.old, test.new)); differs != test.differs {
			t.Errorf("%q and %q differ: %t", test.old, test.new, differs)
		}
	}
}

func TestOneVersionIsOneCauseAndNoData(t *testing.T) {
	footer, link := textChange("Version 5.4.0", "Version 5.4.1"), textChange("library/v5.4.0/index", "library/v5.4.1/index")
	link.place = "#library text"
	if !slices.Equal(footer.Causes(nil), link.Causes(nil)) || footer.IsData(nil) {
		t.Errorf("the causes are %q and %q", footer.Causes(nil), link.Causes(nil))
	}
	for _, change := range []Change{textChange("Due 30.12.2026", "Due 31.12.2026"), textChange("1.234.567", "1.234.568"), textChange("2 of 5.4.0", "3 of 5.4.1")} {
		if !change.IsData(nil) {
			t.Errorf("%s is taken for a version", change.Message())
		}
	}
}
