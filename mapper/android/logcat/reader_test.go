package logcat

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

func sample(t testing.TB) string {
	content, err := os.ReadFile("testdata/mixed.log")
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func read(t *testing.T, log string) []Crash {
	t.Helper()
	crashes, err := Read(strings.NewReader(log), nil)
	if err != nil {
		t.Fatal(err)
	}
	return crashes
}

var sampleCrashes = []Crash{
	{
		Kind: Java, PID: 4019, Process: "org.example.notes", Cause: "java.lang.IllegalStateException", Message: "no row 17 in Table@…",
		Frames: []string{"org.example.notes.Table.row(Table.kt:88)", "org.example.notes.Main.onCreate(Main.kt:12)"},
	},
	{Kind: Java, PID: 5120, Process: "org.example.mail:sync", Cause: "java.lang.OutOfMemoryError", Frames: []string{"okio.Buffer.grow(Buffer.kt:5)"}},
	{
		Kind: ANR, PID: 4200, Process: "org.example.notes", Cause: "broadcast of intent", Component: "org.example.notes/.Alarm",
		Message: "Broadcast of Intent { act=tick flg=… cmp=org.example.notes/.Alarm }",
	},
	{
		Kind: Native, PID: 4300, Process: "org.example.notes", Cause: "SIGABRT", Message: "chunk … of 48 bytes is freed twice",
		Frames: []string{"libink.so (Ink::dry(int)+32)", "libink.so pc a04"},
	},
}

func TestFormats(t *testing.T) {
	var reader Reader
	lines := reader.Feed(sample(t))
	// The arguments are the time, the process, the thread, the level, the tag and the message.
	for _, format := range []struct{ stamp, layout, first string }{
		{"01-02 15:04:05.000", "%s %5d %5d %c %-8s: %s\r\n", "0000-03-14T09:26:53.1Z"},
		{"2026-01-02 15:04:05.000000 +0100", "%s 10123 %5d %5d %c %-8s: %s\n", "2026-03-14T09:26:53.1+01:00"},
		{"01-02 15:04:05.000", "%s u0_a12:%5d %5d %c %-8s: %s\n", "0000-03-14T09:26:53.1Z"},
		{"   1773480405.000", "%s  root %5d %5d %c %-8s: %s\n", "2026-03-14T09:27:33.1Z"},
		{"01-02 15:04:05.000", "%[1]s %[4]c/%-8[5]s(%5[2]d): %[6]s\n", "0000-03-14T09:26:53.1Z"},
		{"", "%[4]c/%-8[5]s(%5[2]d): %[6]s\n", "0001-01-01T00:00:00Z"},
		{"", "%[4]c/%-8[5]s(10123:%5[2]d): %[6]s\n", "0001-01-01T00:00:00Z"},
		{"01-02 15:04:05.000", "[ %s %5d:%5d %c/%-8s ]\n%s\n\n", "0000-03-14T09:26:53.1Z"},
		{"01-02 15:04:05.000", "[ %s  root:%5d:%#x %c/%-8s ]\n%s\n\n", "0000-03-14T09:26:53.1Z"},
	} {
		var log strings.Builder
		for _, line := range lines {
			stamp := format.stamp
			if before, after, found := strings.Cut(stamp, "01-02 15:04:05.000"); found {
				stamp = before + line.Time.Format("01-02 15:04:05.000") + after
			} else if stamp != "" {
				stamp = "   17734804" + line.Time.Format("05.000")
			}
			fmt.Fprintf(&log, format.layout, stamp, line.PID, line.TID, line.Level, line.Tag, line.Message)
		}
		crashes := read(t, log.String())
		if difference := cmp.Diff(sampleCrashes, crashes, cmpopts.IgnoreFields(Crash{}, "Time", "Text")); difference != "" {
			t.Fatalf("%q (-want +got):\n%s", format.layout, difference)
		}
		if got := crashes[0].Time.Format(time.RFC3339Nano); got != format.first {
			t.Errorf("%q: the time is %s, want %s", format.layout, got, format.first)
		}
	}
}

func TestLines(t *testing.T) {
	var lines []Line
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("noise\n03-14 09:26:53.100    12    13 I My:Tag  : a: b (3): c")
	_, err := Read(strings.NewReader(wide), func(line Line) { lines = append(lines, line) })
	want := []Line{{Time: time.Date(0, 3, 14, 9, 26, 53, 1e8, time.UTC), PID: 12, TID: 13, Level: 'I', Tag: "My:Tag", Message: "a: b (3): c"}}
	if difference := cmp.Diff(want, lines); err != nil || difference != "" {
		t.Errorf("%v (-want +got):\n%s", err, difference)
	}
	if _, err := Read(strings.NewReader("<html>\n"), nil); !errors.Is(err, ErrFormat) {
		t.Errorf("a file that is no log gives %v", err)
	}
	if crashes := read(t, "--------- beginning of main\n"); crashes != nil {
		t.Errorf("an empty log has %v", crashes)
	}
}

func TestFingerprints(t *testing.T) {
	first := read(t, sample(t))
	again := read(t, strings.NewReplacer("4019", "71", "4300", "72", "09:2", "11:4", "row 17", "row 3", "5f3a9c1", "c0ffee1", "kt:88", "kt:90",
		"0x7b3c10", "0x11aa00", "48 bytes", "16 bytes", "Qx1", "Zz9", "+32", "+40", "act=tick", "act=tock").Replace(sample(t)))
	other := read(t, strings.NewReplacer("Table.row", "Table.cell", "OutOfMemory", "StackOverflow", ".Alarm", ".Boot", "freed twice", "corrupt").Replace(sample(t)))
	for index, crash := range first {
		if got := crash.Fingerprint(); got != again[index].Fingerprint() || got == other[index].Fingerprint() {
			t.Errorf("%s\nis, in another run,\n%s\nand with another fault\n%s", got, again[index].Fingerprint(), other[index].Fingerprint())
		}
	}
}

func TestOwners(t *testing.T) {
	crashes := read(t, sample(t)+"03-14 09:28:00.000  4400  4400 F libc    : Fatal signal 11 (SIGSEGV), code 1, fault addr 0x0 in tid 4400 (x), pid 4400 (g.example.notes)\n")
	for name, want := range map[string]string{"org.example.notes": "[0 2 3 4]", "org.example.mail": "[1]", "org.example": "[]", "": "[]"} {
		var owned []int
		for index, crash := range crashes {
			if crash.Of(name) {
				owned = append(owned, index)
			}
		}
		if fmt.Sprint(owned) != want {
			t.Errorf("%q has %v, want %s", name, owned, want)
		}
	}
}

// FuzzReader wants the same crashes however a log is cut into pieces and however often it is asked.
func FuzzReader(f *testing.F) {
	f.Add(sample(f))
	f.Add("[ 1.5  1: 2 E/AndroidRuntime ]\nFATAL EXCEPTION: a\nCaused by: b\n\nE/DEBUG( 1): pid: 1, >>> a <<<")
	f.Fuzz(func(t *testing.T, log string) {
		var whole, pieces Reader
		whole.Feed(log)
		for line := range strings.Lines(log) {
			pieces.Feed(line)
			for _, crash := range pieces.Crashes() {
				if strings.Contains(crash.Summary()+crash.Fingerprint(), "\n") {
					t.Fatalf("%+v takes several lines", crash)
				}
			}
		}
		if difference := cmp.Diff(whole.Crashes(), pieces.Crashes()); difference != "" {
			t.Fatal(difference)
		}
	})
}
