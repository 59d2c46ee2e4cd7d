package reports_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/trace"
)

// probe opens all that folds, and writes in the page's title what only a browser knows of it.
const probe = `<script>
const all = selector => [...document.querySelectorAll(selector)], box = element => element.getBoundingClientRect();
const faults = [], want = (fault, holds) => holds || faults.push(fault);
want("the difference is out of view", all(".finding > .sides mark").length == 2 &&
  all(".finding > .sides mark").every(mark => mark.getClientRects()[0].bottom <= box(mark.parentNode).bottom));
all("details").forEach(details => details.open = true);
want("the page scrolls sideways", document.documentElement.scrollWidth <= innerWidth);
want("the steps do not fit", all(".steps").every(table => table.scrollWidth <= box(table.parentNode).width + 1));
const [good, bad] = all(".string.fail .bar").map(bar => getComputedStyle(bar).fill);
want("a request that succeeded looks as one that failed", good && bad && good != bad);
const [picture] = all(".shot img"), small = box(picture).width;
picture.click();
want("the screenshot does not grow", box(picture).width > small);
picture.click();
want("the screenshot does not shrink again", box(picture).width == small);
document.title = faults.join("; ") || "sound";
</script>`

func TestPageIsUsableOnAPhoneAndOnADesk(t *testing.T) {
	result, long, start := sample(t), strings.Repeat("unbroken", 500), time.Unix(1, 0)
	end := start.Add(time.Second)
	result.App = "http://localhost/" + long[:200]
	result.Failures[0].Checks[0].Expected, result.Failures[0].Checks[0].Actual = long+"a", long+"b"
	result.Failures[0].Steps[1].Event = "Add(" + long[:200] + ")"
	requests := []mapper.Request{{URL: result.App, Status: 200, Start: start, End: end}, {URL: result.App, Status: 500, Start: start, End: end}}
	result.Strings[1].Timeline = &verifier.Timeline{
		Steps:     []trace.Step{{Number: 1, Start: start, End: end, Traffic: trace.Traffic{Requests: requests}}},
		Intervals: []verifier.Interval{{Start: start, End: end}},
	}
	result.Exploration = &verifier.Exploration{
		Coverage:  []verifier.Covered{{Name: "statements", Reached: 1200, Total: 2400, AllReached: 12000, AllTotal: 24000}},
		Files:     []verifier.Covered{{Name: long[:200], Total: 1}},
		Growth:    [][2]int{{0, 1}},
		Unreached: []verifier.Unreached{{File: long[:200], Code: []verifier.Code{{Line: 1, Function: "f", Text: long[:160]}}}},
	}
	for _, viewport := range []string{"390x800", "1280x800"} {
		page := regexp.MustCompile(`<meta http-equiv.*`).ReplaceAllString(draw(t, reports.HTML, result), "") + probe
		tree, err := jobOnPage(t, page, "--viewport", viewport).FirstSnapshot(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if tree.Title != "sound" {
			t.Errorf("at %s: %s", viewport, tree.Title)
		}
	}
}
