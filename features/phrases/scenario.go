package phrases

import (
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// Scenario writes events as a scenario, in the spec's own phrases where they can mean nothing else.
func Scenario(s *spec.Spec, title string, events []spec.Event) string {
	const longestTitle = 100
	name := []rune(snapshot.Collapse(title))
	if len(name) > longestTitle {
		name = append(name[:longestTitle], '…')
	}
	lines, previous := []string{"  Scenario: " + string(name)}, ""
	add := func(keyword, text string) {
		written := keyword
		if keyword == previous {
			written = "And"
		}
		lines, previous = append(lines, "    "+written+" "+text), keyword
	}
	for _, event := range events {
		sentence := s.Say(event.Calm())
		if sentence != "" && event.IsDisturbed() {
			sentence += " " + event.Disturbance.String()
		}
		if event.Kind == spec.ClaimEvent {
			add("Then", "I check "+event.Text)
		} else if _, err := Understand(s, Step{Text: sentence}); sentence != "" && err == nil {
			add("When", sentence)
		} else {
			add("When", "I do "+event.String())
		}
	}
	add("Then", "the app conforms")
	return strings.Join(lines, "\n") + "\n"
}
