package explore_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/snapshot"
)

// levels is a page of four levels. Each has eight buttons, of which one goes deeper and one goes home. The deepest's way on throws.
func levels(seed uint64, label func(level, button int) string) (page *simulated, hasThrown *bool) {
	level, numbers, hasThrown := 0, rand.New(rand.NewPCG(seed, seed)), new(false)
	orders := [][]int{numbers.Perm(8), numbers.Perm(8), numbers.Perm(8), numbers.Perm(8)}
	return &simulated{start: func() { level = 0 }, draw: func(page *simulated) (string, []*snapshot.Node) {
		widgets := []*snapshot.Node{heading(fmt.Sprint("Level ", level+1))}
		for button, job := range orders[level] {
			widgets = append(widgets, page.button(label(level, button), func() {
				switch {
				case job == 0 && level == 3:
					*hasThrown = true
				case job == 0:
					level++
				case job == 1:
					level = 0
				}
			}))
		}
		return "/", widgets
	}}, hasThrown
}

func TestGuidedTriesEachControlByTheShortestKnownWay(t *testing.T) {
	t.Parallel()
	words := strings.Fields("ash beech cedar elm fir oak pine yew")
	for name, label := range map[string]func(level, button int) string{
		"words of their own":      func(level, button int) string { return words[level] + " " + words[button] },
		"numbers of their own":    func(level, button int) string { return fmt.Sprintf("Item %d.%d", level, button) },
		"the same words on all":   func(_, button int) string { return words[button] },
		"the same numbers on all": func(_, button int) string { return fmt.Sprint("Button ", button) },
	} {
		var needed []int
		for seed := range uint64(10) {
			page, hasThrown := levels(seed, label)
			result, err := exploring{strategy: "guided", seed: seed, strings: 10, until: func() bool { return *hasThrown }}.on(t, page)
			if err != nil {
				t.Fatal(err)
			}
			needed = append(needed, result.Steps)
		}
		if slices.Max(needed) >= 60 {
			t.Errorf("with %s, the seeds needed %v events", name, needed)
		}
	}
}

func TestGuidedPrefersNewKindsOfPageToTheBarAndToAlikeRows(t *testing.T) {
	t.Parallel()
	sections := strings.Fields("labels people wiki releases hooks keys")
	for seed := range uint64(5) {
		path, barPresses, rowVisits, reached := "/", 0, 0, map[string]bool{}
		page := &simulated{start: func() { path = "/" }, draw: func(page *simulated) (string, []*snapshot.Node) {
			goTo := func(name, address string) *snapshot.Node {
				return page.link(name, address, func() {
					path, reached[address] = address, true
					rowVisits += strings.Count(address, "/issues/")
				})
			}
			bar := element("nav", "navigation", "", goTo("Home", "/"))
			for _, name := range strings.Fields("Bell Theme Help") {
				bar.Children = append(bar.Children, page.button(name, func() { barPresses++ }))
			}
			list := element("ul", "list", "")
			for row := 0; row < 40 && path == "/"; row++ {
				list.Children = append(list.Children, element("li", "listitem", "", goTo("Issue "+strings.Repeat("i", row+1), fmt.Sprint("/issues/", row))))
			}
			// Each section leads to the next.
			widgets := []*snapshot.Node{bar, heading(path), list}
			if next := slices.Index(sections, path[1:]) + 1; next < len(sections) && !strings.HasPrefix(path, "/issues") {
				widgets = append(widgets, goTo(sections[next], "/"+sections[next]))
			}
			return path, widgets
		}}
		result, err := exploring{strategy: "guided", seed: seed, strings: 4, until: func() bool { return reached["/keys"] }}.on(t, page)
		if err != nil || result.Steps > 30 || barPresses > 3 || rowVisits > 2 {
			t.Errorf("seed %d: %d presses on the bar and %d rows in %q; %v", seed, barPresses, rowVisits, events(result), err)
		}
	}
}

func TestADialogThatIsNotMarkedIsKnownByItsBackdrop(t *testing.T) {
	t.Parallel()
	behind, inside := strings.Fields("ash beech cedar elm fir oak pine yew"), strings.Fields("red green blue")
	for seed := range uint64(5) {
		isOpen, refusals, pressed := false, 0, map[string]bool{}
		page := &simulated{start: func() { isOpen = false }, draw: func(page *simulated) (string, []*snapshot.Node) {
			buttons := func(names []string) (made []*snapshot.Node) {
				for _, name := range names {
					made = append(made, page.button(name, func() { pressed[name] = true }))
				}
				return made
			}
			widgets := append(buttons(behind), page.button("Options", func() { isOpen = true }))
			if isOpen {
				backdrop := with(element("div", "generic", ""), "class=overlay")
				backdrop.Handle = 1
				widgets = append(widgets, backdrop, element("div", "generic", "", append(buttons(inside), page.button("Close", func() { isOpen = false }))...))
			}
			return "/", widgets
		}}
		page.isCovered = func(target *snapshot.Node) bool {
			isUnder := isOpen && (slices.Contains(behind, target.Name) || target.Name == "Options")
			if isUnder {
				refusals++
			}
			return isUnder
		}
		result, err := exploring{strategy: "guided", seed: seed, strings: 1, until: func() bool { return len(pressed) == len(behind)+len(inside) }}.on(t, page)
		if err != nil || result.Steps > 20 || refusals > 2 {
			t.Errorf("seed %d: %d refusals in %q; %v", seed, refusals, events(result), err)
		}
	}
}
