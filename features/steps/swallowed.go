package steps

import (
	"slices"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"github.com/guispec/guispec/spec"
)

// refuseSwallowed finds a step that Gherkin takes for a description, and so would never run, since an odd space stands beside its keyword.
func refuseSwallowed(file string, feature *messages.Feature, lines []string) error {
	keywords := gherkin.DialectsBuiltin().GetDialect(feature.Language).StepKeywords()
	for _, description := range descriptions(feature) {
		for line := range strings.SplitSeq(description, "\n") {
			written, evened := strings.TrimLeft(line, " \t"), strings.Join(strings.Fields(line), " ")
			if slices.ContainsFunc(keywords, func(keyword string) bool {
				return keyword != "* " && strings.HasPrefix(evened, keyword) && !strings.HasPrefix(written, keyword)
			}) {
				number := slices.IndexFunc(lines, func(own string) bool { return strings.TrimSpace(own) == strings.TrimSpace(line) }) + 1
				return &spec.Problem{
					Place: spec.Place{File: file, Line: number, Column: 1}, Line: line,
					Message: "this step would never run, since a no-break space or a tab stands beside its keyword; write a plain space",
				}
			}
		}
	}
	return nil
}

func descriptions(feature *messages.Feature) []string {
	all := []string{feature.Description}
	add := func(background *messages.Background, scenario *messages.Scenario) {
		if background != nil {
			all = append(all, background.Description)
		}
		if scenario != nil {
			all = append(all, scenario.Description)
		}
	}
	for _, child := range feature.Children {
		add(child.Background, child.Scenario)
		if child.Rule == nil {
			continue
		}
		all = append(all, child.Rule.Description)
		for _, inner := range child.Rule.Children {
			add(inner.Background, inner.Scenario)
		}
	}
	return all
}
