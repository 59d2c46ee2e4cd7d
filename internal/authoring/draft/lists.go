package draft

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
)

// repetition is the like children of one container, in each tree that has any.
type repetition struct {
	rows  [][]place
	sizes map[int]bool
}

const mostLists, mostParts = 2, 6

func isRowLike(found snapshot.Widget) bool {
	return slices.Contains([]string{"listitem", "row", "article", "generic", "paragraph", "group"}, found.Role) && found.Tag != "body" && locate.ID(found.Node) == "" &&
		!inLabel(found)
}

// inLabel reports whether a widget is a piece of a button or of a field's label.
func inLabel(found snapshot.Widget) bool {
	for outer, has := found.Parent(); has; outer, has = outer.Parent() {
		if outer.Tag == "label" || outer.Role == "button" || outer.Role == "link" {
			return true
		}
	}
	return false
}

func (s *survey) repetitions() (all []*repetition) {
	byKey := map[string]*repetition{}
	for _, tree := range s.trees {
		for _, found := range tree.Widgets() {
			parent, has := found.Parent()
			if !has || !isRowLike(found) {
				continue
			}
			key := identityOf(parent) + ">" + found.Role
			if found.Role != "listitem" && found.Role != "row" {
				key += found.Tag + locate.CSS(found.Node)
			}
			if byKey[key] == nil {
				byKey[key] = &repetition{sizes: map[int]bool{}}
				all = append(all, byKey[key])
			}
			own := byKey[key]
			if last := len(own.rows) - 1; last < 0 || own.rows[last][0].tree != tree {
				own.rows = append(own.rows, nil)
			}
			own.rows[len(own.rows)-1] = append(own.rows[len(own.rows)-1], place{found, tree})
		}
	}
	for _, own := range all {
		for _, rows := range own.rows {
			own.sizes[len(rows)] = true
		}
	}
	return all
}

// buildOf lists the controls in a row, hidden ones too.
func buildOf(node *snapshot.Node) (controls []string) {
	if node.IsControl() {
		return []string{node.Role + node.Tag + locate.Class(node)}
	}
	for _, child := range node.Children {
		controls = append(controls, buildOf(child)...)
	}
	return controls
}

// isList reports whether the rows are built alike, and either come and go or repeat a control.
func (s *survey) isList(own *repetition) bool {
	longest := slices.MaxFunc(own.rows, func(a, b []place) int { return len(a) - len(b) })
	if s.isRecorded {
		return s.isPersonsList(own, longest)
	}
	build := buildOf(longest[0].Node)
	alike := 0
	for _, row := range longest {
		if slices.Equal(buildOf(row.Node), build) && row.Text() != "" {
			alike++
		}
	}
	// Exploration may have added only one.
	if first := longest[0]; len(longest) == 1 && alike == 1 && (first.Role == "listitem" || first.Role == "row") {
		return first.tree != s.trees[0] && len(build) <= mostParts && s.hasContainerAtStart(first)
	}
	if alike < 2 || 4*alike < 3*len(longest) || len(build) > mostParts {
		return false
	}
	return len(own.sizes) > 1 || slices.ContainsFunc(s.controls, func(c *control) bool { return c.isRepeated && own.holds(c.places[0]) })
}

// isPersonsList reports whether rows that are built alike show what a person typed, or come and go and hold what they used.
func (s *survey) isPersonsList(own *repetition, longest []place) bool {
	first := longest[0]
	isItem := first.Role == "listitem" || first.Role == "row" || first.Role == "article"
	showing := len(slices.DeleteFunc(slices.Clone(longest), func(row place) bool { return !s.showsTyped(row.Widget) }))
	isUsed := slices.ContainsFunc(s.sightings[1:], func(seen sighting) bool { return own.holds(place{seen.Target, s.treeBefore(seen)}) })
	isAlike := len(longest) > 1 && slices.Equal(buildOf(first.Node), buildOf(longest[1].Node)) && first.Text() != ""
	return showing > 1 && (isItem || len(own.sizes) > 1) || isItem && showing == 1 && (len(own.sizes) > 1 || s.hasContainerAtStart(first)) ||
		isUsed && isAlike && (len(own.sizes) > 1 || isItem && !s.isChoiceOfViews(longest))
}

// isChoiceOfViews reports whether each row is one link or button and nothing else, as in a bar of filters.
func (s *survey) isChoiceOfViews(rows []place) bool {
	return !slices.ContainsFunc(rows, func(row place) bool {
		return !slices.ContainsFunc(row.Children, func(child *snapshot.Node) bool { return child.IsControl() && child.Text() == row.Text() })
	})
}

// hasContainerAtStart reports whether the first screen holds a row's parent, which may be hidden while it is empty.
func (s *survey) hasContainerAtStart(row place) bool {
	parent, _ := row.Parent()
	var holds func(*snapshot.Node) bool
	holds = func(node *snapshot.Node) bool {
		return node.Tag == parent.Tag && locate.ID(node) == locate.ID(parent.Node) && locate.CSS(node) == locate.CSS(parent.Node) && len(node.Children) == 0 || slices.ContainsFunc(node.Children, holds)
	}
	return holds(s.trees[0].Root)
}

func (r *repetition) rowOf(at place) (place, bool) {
	for _, rows := range r.rows {
		for _, row := range rows {
			if row.tree == at.tree && at.Node != nil && row.Contains(at.Widget) {
				return row, true
			}
		}
	}
	return place{}, false
}

func (r *repetition) holds(at place) bool {
	_, found := r.rowOf(at)
	return found
}

func (s *survey) listSelector(own *repetition) (string, bool) {
	first := own.rows[0][0]
	parent, _ := first.Parent()
	candidates := []string{first.Role, "css " + strconv.Quote(locate.CSS(first.Node))}
	for _, row := range []string{first.Tag, locate.CSS(first.Node)} {
		for outer, has, between := parent, true, " > "; has; between = " " {
			candidates = append(candidates, "css "+strconv.Quote(locate.CSS(outer.Node)+between+row))
			outer, has = outer.Parent()
		}
	}
	if id := locate.ID(parent.Node); id != "" {
		candidates = append(candidates, "xpath "+strconv.Quote(fmt.Sprintf("//*[@id='%s']/%s", id, first.Role)))
	}
	rowsIn := map[*snapshot.Tree][]place{}
	for _, rows := range own.rows {
		rowsIn[rows[0].tree] = rows
	}
	for _, candidate := range locate.WithoutSecrets(candidates, s.mask) {
		parsed, err := snapshot.ParseSelector(candidate)
		if err == nil && candidate != "generic" && !slices.ContainsFunc(s.trees, func(tree *snapshot.Tree) bool {
			return !slices.EqualFunc(tree.Select(parsed), rowsIn[tree], func(found snapshot.Widget, row place) bool { return found == row.Widget })
		}) {
			return candidate, true
		}
	}
	return "", false
}

// findLists declares the outermost lists, with their parts and the actions on those.
func (m *model) findLists(s *survey) (lists []*widget) {
	for _, own := range s.repetitions() {
		if len(lists) == mostLists || !s.isList(own) || inList(lists, own.rows[0][0]) {
			continue
		}
		if selector, found := s.listSelector(own); found {
			parent, _ := own.rows[0][0].Parent()
			list := m.declare(&widget{name: m.claim("rows", locate.Name(locate.Public(parent.Node, m.mask))+"Rows"), selector: selector, isList: true})
			m.findParts(s, list, own)
			lists = append(lists, list)
		}
	}
	return lists
}

func inList(lists []*widget, at place) bool {
	return slices.ContainsFunc(lists, func(list *widget) bool {
		return slices.ContainsFunc(at.tree.Select(list.parsed[0]), func(row snapshot.Widget) bool { return row.Contains(at.Widget) })
	})
}

// part is a widget that rows have, with the row of each sighting.
type part struct {
	places, rows []place
	isRepeated   bool
}

func partsOf(rows []place) (parts []*part) {
	byKey := map[string]*part{}
	for _, row := range rows {
		for _, found := range row.tree.Widgets() {
			if found == row.Widget || !row.Contains(found) || !found.IsControl() && (!hasOwnText(found.Node) && !isEmptyCell(found) || inControl(found)) {
				continue
			}
			key := found.Role + found.Tag + locate.Class(found.Node) + locate.ID(found.Node)
			if found.Role == "button" && locate.Class(found.Node) == "" {
				key += strings.Fields(found.Name + " unnamed")[0]
			}
			key += cellSelector(found)
			if byKey[key] == nil {
				byKey[key] = &part{}
				parts = append(parts, byKey[key])
			}
			own := byKey[key]
			own.isRepeated = own.isRepeated || len(own.rows) > 0 && own.rows[len(own.rows)-1] == row
			own.places, own.rows = append(own.places, place{found, row.tree}), append(own.rows, row)
		}
	}
	return slices.DeleteFunc(parts, func(own *part) bool {
		return own.isRepeated || !slices.ContainsFunc(own.places, func(at place) bool { return !isEmptyCell(at.Widget) })
	})
}

func isEmptyCell(found snapshot.Widget) bool {
	return len(found.Children) == 0 && cellSelector(found) != ""
}

// cellSelector selects a table's cell by its place in its row. It is empty for any other widget.
func cellSelector(found snapshot.Widget) string {
	row, has := found.Parent()
	if !has || !slices.Contains([]string{"cell", "gridcell", "rowheader"}, found.Role) || locate.CSS(found.Node) == "" {
		return ""
	}
	cells := slices.DeleteFunc(slices.Clone(row.Children), func(child *snapshot.Node) bool { return child.Role == snapshot.RoleText })
	return fmt.Sprintf(`css "%s:nth-child(%d)"`, found.Tag, slices.Index(cells, found.Node)+1)
}

func (s *survey) partSelector(own *part, rows []place) (string, bool) {
	first := own.places[0]
	candidates := s.candidatesOf(first.Widget, first.Role == "button" || first.Role == "link" && own.isFixedLabel())
	if byPlace := cellSelector(first.Widget); byPlace != "" {
		candidates = append(candidates, byPlace)
	}
	if verb, _, hasMore := strings.Cut(locate.Public(first.Node, s.mask).Name, " "); hasMore && first.Role == "button" && wordOnly.MatchString(verb) {
		candidates = append(candidates, "button /^"+verb+" /")
	}
	for _, candidate := range candidates {
		parsed, err := snapshot.ParseSelector(candidate)
		if err == nil && !slices.ContainsFunc(rows, func(row place) bool {
			var wanted []snapshot.Widget
			if index := slices.Index(own.rows, row); index >= 0 {
				wanted = append(wanted, own.places[index].Widget)
			}
			return !slices.Equal(row.Select(parsed), wanted)
		}) {
			return candidate, true
		}
	}
	return "", false
}

func (m *model) findParts(s *survey, list *widget, own *repetition) {
	const mostRows, mostTexts = 200, 2
	rows := slices.Concat(own.rows...)
	// A row that is being edited has other parts.
	if resting := slices.DeleteFunc(slices.Clone(rows), isBeingEdited); 2*len(resting) > len(rows) {
		rows = resting
	}
	rows = spread(rows, mostRows)
	texts := 0
	parts := partsOf(rows)
	showsTyped := func(own *part) bool {
		return slices.ContainsFunc(own.places, func(at place) bool { return s.showsTyped(at.Widget) })
	}
	// Beside what a person typed, a row's texts are such things as its author and its age.
	wantsTyped := slices.ContainsFunc(parts, showsTyped) && len(parts) > mostParts
	for _, found := range parts {
		first := found.places[0]
		isText := !first.IsControl() || first.Role == "link" && texts == 0 && !found.isFixedLabel()
		if wantsTyped && !showsTyped(found) {
			if isText = false; !s.wasUsed(found) {
				continue
			}
		}
		isField := first.States.Has(snapshot.Field) || first.Role == "combobox"
		selector, isSelectable := s.partSelector(found, rows)
		if !isSelectable || isField || isText && tellsTime(first.Node) || s.isRecorded && !isText && !s.wasUsed(found) && first.Role != "checkbox" || isText && (texts == mostTexts || 2*len(found.rows) < len(rows)) {
			continue
		}
		words := s.partWords(found, texts)
		if isText && texts == 0 && showsTyped(found) {
			words = []string{"title"}
		}
		name := words[0] + locate.Capitalized(words[1:]...)
		if stateKinds[name] != 0 || locate.IsReserved(name) || slices.Contains([]string{"text", "value", "name", "role", "enabled", "selected", "focused"}, name) {
			name += "Part"
		}
		made := m.declare(&widget{name: m.claim(list.name + "." + name), selector: selector, list: list})
		if isText {
			m.track(made, "text", entered)
			texts++
		}
		if first.Role == "checkbox" || first.Role == "switch" {
			m.track(made, "checked", entered)
		}
		made.words, made.hovers = words, found.isUnderPointer(len(rows))
		made.isFickle = len(found.rows) < len(rows) && !made.hovers || slices.ContainsFunc(found.places, func(at place) bool { return at.States.Has(snapshot.Disabled) })
		if first.IsControl() && !s.isRecorded && s.mayUse(found) {
			a := rowAction(made, "click")
			a.name = m.claim(locate.Capitalized(words...), locate.Capitalized(words...)+"Row")
			m.actions = append(m.actions, a)
		}
	}
	if texts == 0 {
		m.track(list, "text", entered)
	}
}

func isBeingEdited(row place) bool {
	return slices.ContainsFunc(row.tree.Widgets(), func(found snapshot.Widget) bool { return isField(found.Node) && row.Contains(found) })
}

func (s *survey) wasUsed(own *part) bool {
	return slices.ContainsFunc(s.sightings, func(seen sighting) bool {
		return slices.ContainsFunc(own.places, func(at place) bool { return at.Widget == seen.Target })
	})
}

// mayUse reports whether exploration took a part for a control, which it does not with one that is avoided or leads out of the app.
func (s *survey) mayUse(own *part) bool {
	return slices.ContainsFunc(s.controls, func(c *control) bool {
		return !s.strays(c) && slices.ContainsFunc(c.places, func(at place) bool { return slices.Contains(own.places, at) })
	})
}

// partWords names a part by what all rows have in common.
func (s *survey) partWords(own *part, texts int) []string {
	first := *locate.Public(own.places[0].Node, s.mask).Node
	if slices.ContainsFunc(own.places, func(at place) bool { return at.Name != first.Name }) || !first.IsControl() {
		verb, _, _ := strings.Cut(first.Name, " ")
		first.Name = ""
		if !slices.ContainsFunc(own.places, func(at place) bool { return !strings.HasPrefix(at.Name, verb+" ") }) {
			first.Name = verb
		}
	}
	words := locate.Words(snapshot.Widget{Node: &first})
	switch isUnnamed := words[0] == first.Role || words[0] == first.Tag; {
	case isUnnamed && first.Role == "checkbox":
		return []string{"toggle"}
	case isUnnamed && (!first.IsControl() || first.Role == "link"):
		return []string{[]string{"title", "detail"}[min(texts, 1)]}
	}
	return words
}

// isFixedLabel reports whether the part has had one name in rows that differ, as a link "Edit" does.
func (p *part) isFixedLabel() bool {
	return !slices.ContainsFunc(p.places, func(at place) bool { return at.Name != p.places[0].Name }) &&
		slices.ContainsFunc(p.rows, func(row place) bool { return row.Text() != p.rows[0].Text() })
}

// isUnderPointer reports whether the part shows in one row at a time, out of so many.
func (p *part) isUnderPointer(rows int) bool {
	for index := 1; index < len(p.rows); index++ {
		if p.rows[index].tree == p.rows[index-1].tree {
			return false
		}
	}
	return len(p.rows) < rows
}

// rowAction returns an action with no name on a part of any row, or on the row itself.
func rowAction(target *widget, verb string) *action {
	made := &action{deed: deed{verb: verb, target: target}, hovers: target.hovers}
	made.parameters = []*parameter{{name: "row", domain: "indices(" + target.rows().name + ")"}}
	if target.isFickle {
		made.guards = []string{made.written() + ".enabled"}
	}
	return made
}
