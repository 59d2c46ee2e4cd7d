package spec

import (
	"maps"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// Sightings is what a spec's selectors have matched over a whole run, from which Slips tells a mistyped one.
type Sightings struct {
	lines   []sought
	matched map[*named]bool
	// tried holds the selectors that were evaluated, with their parameters filled in, by their text.
	tried map[*named]map[string]*snapshot.Selector
	known map[*snapshot.Selector]bool
	// trees are those that brought a new word. nodes counts what they hold, and seen are the subtrees that were gone through.
	trees []snapshot.App
	words map[string]bool
	// shapes counts the words that are the same but for their digits.
	shapes map[string]int
	seen   map[*snapshot.Node]bool
	nodes  int
}

// What Sightings keeps at most.
const (
	mostTried        = 200
	mostAlike        = 12
	mostSightedNodes = 300_000
)

// NewSightings returns the record of a run that has not begun.
func (s *Spec) NewSightings() *Sightings {
	return &Sightings{
		lines: s.sought(), matched: map[*named]bool{}, tried: map[*named]map[string]*snapshot.Selector{},
		known: map[*snapshot.Selector]bool{}, words: map[string]bool{}, shapes: map[string]int{}, seen: map[*snapshot.Node]bool{},
	}
}

func (s *Sightings) note(declared *named, selector *snapshot.Selector, matched bool) {
	// A raw event's widget has no declaration.
	if s == nil || declared.at.text == "" {
		return
	}
	if matched {
		s.matched[declared] = true
	}
	if s.known[selector] || len(s.tried[declared]) >= mostTried {
		return
	}
	if s.tried[declared] == nil {
		s.tried[declared] = map[string]*snapshot.Selector{}
	}
	if text := selector.String(); s.tried[declared][text] == nil {
		s.tried[declared][text], s.known[selector] = selector, true
	}
}

// sought is a line with a selector.
type sought struct {
	*named
	keyword, name, app string
	selector           *snapshot.Selector
	// parent is nil but for a part. isFamily says that the selector has parameters.
	parent   *named
	isFamily bool
}

func (s *Spec) sought() []sought {
	var all []sought
	for _, declared := range s.widgets {
		if declared.isPage {
			continue
		}
		own := sought{&declared.named, "widget", declared.path, declared.in.name, declared.selector, nil, declared.parameters != nil}
		if declared.parent != nil {
			own.parent = &declared.parent.named
		}
		all = append(all, own)
	}
	for _, declared := range s.screens {
		all = append(all, sought{named: &declared.named, keyword: "screen", name: declared.name, app: declared.in.name, selector: declared.selector})
	}
	for _, declared := range s.avoid {
		all = append(all, sought{named: &declared.named, keyword: "avoid", name: "avoid", selector: declared.selector})
	}
	return all
}

// Problem returns a *Problem for a selector that could not be evaluated on some snapshot, or nil.
func (s *Sightings) Problem() error {
	for _, line := range s.lines {
		if err := line.selector.Err(); err != nil {
			return line.at.problem("%s", err)
		}
	}
	return nil
}

// See takes in a snapshot.
func (s *Sightings) See(tree *snapshot.Tree) {
	if s.nodes > mostSightedNodes || len(s.matched) == len(s.lines) {
		return
	}
	if len(s.seen) > mostSightedNodes/10 {
		clear(s.seen)
	}
	for _, app := range tree.Parts() {
		before := len(s.words)
		s.learnWords(app.Tree.Root)
		if len(s.words) > before {
			s.trees = append(s.trees, snapshot.App{Name: app.Name, Tree: &snapshot.Tree{Root: app.Tree.Root}})
			s.nodes += app.Tree.Size()
		}
	}
}

func (s *Sightings) learnWords(node *snapshot.Node) {
	if node == nil || s.seen[node] || node.Role == snapshot.RoleText {
		return
	}
	s.seen[node] = true
	for _, word := range node.Words() {
		// A counter or a clock would bring a new word at every step, so of those that differ in numbers only the first few are new.
		shape := node.Role + " " + snapshot.WithoutDigits(word)
		if word != "" && !s.words[shape+word] && s.shapes[shape] < mostAlike {
			s.words[shape+word] = true
			s.shapes[shape]++
		}
	}
	for _, child := range node.Children {
		s.learnWords(child)
	}
}

// Slips returns a problem for each selector that has matched nothing, hidden or not, though it is one slip
// of typing away from a widget that no other line claims. Unless all is set, one that was never evaluated is left alone.
func (s *Sightings) Slips(all bool) (slips Problems) {
	claimed := map[*snapshot.Tree]map[*snapshot.Node]bool{}
	for _, line := range s.lines {
		// What was not evaluated may have shown in a tree that was not kept.
		isJudged := s.tried[line.named] != nil || (all || line.keyword == "avoid") && s.nodes <= mostSightedNodes
		if s.matched[line.named] || !isJudged || line.parent != nil && !s.matched[line.parent] || s.wasThere(line) {
			continue
		}
		if slip := s.slipOf(line, claimed); slip != nil {
			slips = append(slips, slip)
		}
	}
	return slips
}

func (s *Sightings) slipOf(line sought, claimed map[*snapshot.Tree]map[*snapshot.Node]bool) *Problem {
	for _, tree := range s.treesOf(line) {
		isFree := func(node *snapshot.Node) bool {
			if claimed[tree] == nil {
				claimed[tree] = s.claimedIn(tree)
			}
			return !claimed[tree][node]
		}
		for _, selector := range s.selectorsOf(line) {
			if mended := tree.Mended(selector, isFree); mended != nil {
				return line.at.problem("%s (%s) matched nothing in the whole run; did you mean %s?", line.name, selector, mended)
			}
		}
	}
	return nil
}

func (s *Sightings) treesOf(line sought) []*snapshot.Tree {
	var trees []*snapshot.Tree
	for _, app := range s.trees {
		if app.Name == "" || app.Name == line.app || line.keyword == "avoid" {
			trees = append(trees, app.Tree)
		}
	}
	return trees
}

// selectorsOf gives a family's selector as the run filled it in.
func (s *Sightings) selectorsOf(line sought) []*snapshot.Selector {
	if !line.isFamily {
		return []*snapshot.Selector{line.selector}
	}
	var filled []*snapshot.Selector
	for _, text := range slices.Sorted(maps.Keys(s.tried[line.named])) {
		filled = append(filled, s.tried[line.named][text])
	}
	return filled
}

func (s *Sightings) wasThere(line sought) bool {
	return slices.ContainsFunc(s.treesOf(line), func(tree *snapshot.Tree) bool {
		return slices.ContainsFunc(s.selectorsOf(line), func(selector *snapshot.Selector) bool { return tree.Matches(selector) != nil })
	})
}

func (s *Sightings) claimedIn(tree *snapshot.Tree) map[*snapshot.Node]bool {
	claimed := map[*snapshot.Node]bool{}
	for _, line := range s.lines {
		for _, selector := range s.selectorsOf(line) {
			for _, node := range tree.Matches(selector) {
				claimed[node] = true
			}
		}
	}
	return claimed
}

// RestsOn reports whether a failed check reads the widget or the screen that is declared at a place.
func (s *Spec) RestsOn(check Check, declared Place) bool {
	holds := func(statement *Statement, place Place) bool {
		return statement.Place.File == place.File && statement.Place.Line <= place.Line && place.Line <= statement.LastLine
	}
	for _, line := range s.sought() {
		switch {
		case line.at.place() != declared:
		case check.Kind == KindScreen:
			return line.keyword == "screen" && check.Expected == line.name
		case strings.HasPrefix(check.Subject, line.name+".") || slices.Contains(strings.Fields(check.Subject), line.name):
			return true
		}
	}
	return slices.ContainsFunc(s.statements, func(statement *Statement) bool {
		return holds(statement, check.Place) && slices.Contains(statement.Uses, declared)
	})
}
