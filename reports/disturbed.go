package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/verifier"
)

// lanes is the table of a disturbed failure: a column for each user and one for the server, and a row for each incident.
type lanes struct {
	Users []string
	Rows  []laneRow
}

// laneRow has a cell for each user, of which one is filled, and then the server's.
type laneRow struct {
	Cells []laneCell
	// Class tells what was disturbed from what was not.
	Class string
}

type laneCell struct{ Words, Code string }

// crossings say how each kind of incident shows at its user and at the server. The incident's text stands where there is a %s.
var crossings = map[string]struct{ class, user, server string }{
	"event":            {"deed", "%s", ""},
	"repeat":           {"deed held", "again: %s", ""},
	"retry":            {"deed", "tries again: %s", ""},
	"dismissal":        {"deed", "closes the dialog", ""},
	"request":          {"", "⇄ %s", "answers"},
	"request held":     {"held", "→ %s", "held before it arrives"},
	"reply held":       {"held", "→ %s", "acts, and its reply is held"},
	"request released": {"held", "← reply to %s", "gets it now, and answers"},
	"reply released":   {"held", "← reply to %s", "the reply goes on"},
	"request refused":  {"failed", "⇄ %s", "✗ never gets it; 500 in its place"},
	"request dropped":  {"failed", "→ %s", "✗ never gets it; the connection breaks"},
	"reply lost":       {"failed", "→ %s", "✗ acts, and its reply is lost"},
}

func drawLanes(incidents []verifier.Incident) (drawn lanes) {
	for _, incident := range incidents {
		if !slices.Contains(drawn.Users, incident.App) {
			drawn.Users = append(drawn.Users, incident.App)
		}
	}
	for _, incident := range incidents {
		crossing, cells := crossings[incident.Kind], make([]laneCell, len(drawn.Users)+1)
		words, _, _ := strings.Cut(crossing.user, "%s")
		cells[slices.Index(drawn.Users, incident.App)] = laneCell{Words: words, Code: incident.Text}
		cells[len(drawn.Users)] = laneCell{Words: crossing.server}
		drawn.Rows = append(drawn.Rows, laneRow{cells, crossing.class})
	}
	return drawn
}

// disturbedTotal says how many of each kind were tried.
func disturbedTotal(result *verifier.Result) string {
	var total verifier.Disturbed
	for _, own := range result.Disturbed {
		total.Add(own)
	}
	text := fmt.Sprintf("%s, %s and %s", Count(total.Overlaps, "overlap"), Count(total.Repeats, "repeated input"), Count(total.Failures, "failed request"))
	if total.Undecided > 0 {
		text += fmt.Sprintf("; %s ended undecided", Count(total.Undecided, "string"))
	}
	return text
}

// whyUndisturbed returns "" for an action on which something was tried.
func whyUndisturbed(own *verifier.Disturbed) string {
	switch {
	case own.Tried() > 0:
		return ""
	case own.Exempt:
		return "exempt"
	case own.Events == 0:
		return "never ran under the gate"
	case own.Requests == 0:
		return "made no request"
	}
	return "the next event had to wait, or it ran too seldom"
}

func (Terminal) disturbed(result *verifier.Result) []string {
	if result.Disturbed == nil {
		return nil
	}
	lines := []string{"disturbed " + disturbedTotal(result)}
	var reasons []string
	actions := map[string][]string{}
	for _, own := range result.Disturbed {
		if reason := whyUndisturbed(own); reason != "" && own.Action != "" {
			if actions[reason] == nil {
				reasons = append(reasons, reason)
			}
			actions[reason] = append(actions[reason], own.Action)
		}
	}
	for _, reason := range reasons {
		lines = append(lines, "  none for "+plain(strings.Join(actions[reason], ", "), 300)+": "+reason)
	}
	return lines
}
