//go:build realapps

package components

import (
	"fmt"
	"slices"
	"testing"

	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/verifier"
)

func TestRealAppsOfComponentsPass(t *testing.T) { wantToursToPass(t) }

func TestRealAppsOfComponentsFailWithAFault(t *testing.T) {
	site := serve(t)
	for _, test := range []struct{ page, field, event string }{
		{"material", "tip", `DragTip(50)`},
		{"ant", "country", `Country("Niger")`},
		{"radix", "city", `City("York")`},
		{"element", "panel", `Show("Billing")`},
		{"editors", "script", `FillScript("x")`},
	} {
		t.Run(test.page, func(t *testing.T) {
			outcome := replay(t, site, test.page, test.event, "--app", site.Address(test.page)+"?fault="+test.field, "--timeout", "300ms")
			lost := func(check verifier.Check) bool { return check.What == fmt.Sprintf("stored(%q).text", test.field) }
			if result := outcome.Result; result.Verdict != verifier.Fail || !slices.ContainsFunc(result.Failures[0].Checks, lost) {
				t.Errorf("want a failure of the stored %s, got %s\n%s", test.field, result.Verdict, lab.Alarm(result))
			}
		})
	}
}
