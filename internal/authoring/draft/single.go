package draft

import (
	"fmt"

	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/verifier/login"
)

// VerbOn returns what a user would do to a widget, or "" if it takes no input.
func VerbOn(found snapshot.Widget) string {
	switch takesValue := len(explore.Samples(found)) > 0; {
	case found.Tag == "select" && takesValue:
		return "select"
	case isField(found.Node) && takesValue:
		return "fill"
	case found.IsControl() && !isField(found.Node) && found.Tag != "select":
		return "click"
	}
	return ""
}

// ActionOn returns the lines of an action on one widget, which the spec writes as target. There are none for a widget that takes no input.
func ActionOn(found snapshot.Widget, name, target string) []string {
	made := &action{name: name, deed: deed{verb: VerbOn(found)}}
	switch typed := (&parameter{name: map[string]string{"fill": "text", "select": "option"}[made.verb]}); {
	case made.verb == "":
		return nil
	case made.verb == "fill" && login.IsPassword(found.Node):
		made.operand = secretCall(passwordName)
	case made.verb != "click":
		for _, sample := range explore.Samples(found) {
			typed.addValue(sample)
		}
		made.operand, made.parameters = typed.name, []*parameter{typed}
	}
	return []string{made.head(), fmt.Sprintf("  pre  %s.enabled", target), "  do  " + made.line(target)[len("do"):]}
}
