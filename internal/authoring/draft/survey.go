package draft

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
)

// survey is what exploration saw.
type survey struct {
	sightings []explore.Sighting
	// controls are in the order they were met, and lastNews is the sighting that brought the last of them.
	controls []*control
	byKey    map[string]*control
	lastNews int
	// trees are some that differ, on which selectors are tried.
	trees []*snapshot.Tree
	mask  func(string) string
	// isRecorded says that a person made the events, and typed holds their texts.
	isRecorded bool
	typed      []string
	// given are the widgets of the spec that the draft adds to. Their selectors are tried first.
	given []*widget
	// answered are the controls whose actions answer their dialogs.
	answered []string
}

func (s *survey) showsTyped(found snapshot.Widget) bool { return s.holdsTyped(found.Text()) }

func (s *survey) holdsTyped(text string) bool {
	return slices.ContainsFunc(s.typed, func(typed string) bool { return strings.Contains(text, typed) })
}

// treeBefore returns the tree in which a sighting's target stands.
func (s *survey) treeBefore(seen sighting) *snapshot.Tree {
	index := slices.IndexFunc(s.sightings, func(own sighting) bool { return own.Tree == seen.Tree && own.Target == seen.Target })
	return s.sightings[max(index-1, 0)].Tree
}

// place is a widget in one tree.
type place struct {
	snapshot.Widget
	tree *snapshot.Tree
}

type control struct {
	explore.Control
	places []place
	// opener is the control whose use first brought it.
	opener *control
	// uses are the sightings after it was used.
	uses []int
	// isRepeated says that a tree had it more than once, and hasAction that the draft uses it.
	isRepeated, hasAction bool
	signsOut              bool
}

func (s *survey) add(seen explore.Sighting) {
	used := s.byKey[seen.Used]
	if used != nil {
		used.uses = append(used.uses, len(s.sightings))
	}
	s.sightings = append(s.sightings, seen)
	for _, key := range seen.Exits {
		if exit := s.byKey[key]; exit != nil {
			exit.signsOut = true
		}
	}
	for _, shown := range seen.Controls {
		if s.byKey[shown.Key] == nil {
			s.byKey[shown.Key] = &control{Control: shown, opener: used}
			s.controls, s.lastNews = append(s.controls, s.byKey[shown.Key]), len(s.sightings)
		}
		own := s.byKey[shown.Key]
		own.isRepeated = own.isRepeated || len(own.places) > 0 && own.places[len(own.places)-1].tree == seen.Tree && own.places[len(own.places)-1].Widget != shown.Widget
		own.places = append(own.places, place{shown.Widget, seen.Tree})
	}
}

// isComplete reports whether exploration has long found nothing new.
func (s *survey) isComplete() bool {
	const least, most = 40, 600
	return len(s.sightings) >= most || len(s.sightings)-s.lastNews >= least+2*len(s.controls)
}

// spread returns up to so many items, from the first to the last.
func spread[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	picked := make([]T, most)
	for index := range picked {
		picked[index] = items[index*(len(items)-1)/(most-1)]
	}
	return picked
}

func (s *survey) pickTrees() {
	const most = 150
	for _, seen := range s.sightings {
		if seen.Tree.Root != nil && !seen.Strays && (len(s.trees) == 0 || s.trees[len(s.trees)-1].Root != seen.Tree.Root) {
			s.trees = append(s.trees, seen.Tree)
		}
	}
	s.trees = spread(s.trees, most)
}

var numberPattern = regexp.MustCompile(`[0-9]+`)

// candidatesOf puts a pattern in the place of a name that counts something. A text that is to be predicted cannot select its widget.
func (s *survey) candidatesOf(found snapshot.Widget, byContent bool) (candidates []string) {
	named := found.Role + " " + strconv.Quote(found.Name)
	var last []string
	for _, candidate := range locate.WithoutSecrets(slices.Concat(locate.Candidates(found), scopedCandidates(found, byContent && s.isRecorded && !s.showsTyped(found))), s.mask) {
		_, quoted, _ := strings.Cut(candidate, " ")
		text, _ := strconv.Unquote(quoted)
		isContent := strings.HasPrefix(candidate, "text ") || candidate == named && found.Name == found.Text()
		switch {
		case isContent && (!byContent || s.holdsTyped(text)) || candidate == "generic" || candidate == "none":
		case candidate == named && isOrnament(found), candidate == found.Role && found.States.Has(snapshot.Inline) && !found.IsControl() && found.Role != "status":
			last = append(last, candidate)
		case candidate == named && isContent && len(text) > 1 && numberPattern.MatchString(text) && numberPattern.FindString(text) != text:
			pattern := strings.ReplaceAll(numberPattern.ReplaceAllLiteralString(regexp.QuoteMeta(text), `\d+`), "/", `\/`)
			if locate.ID(found.Node) != "" {
				last = append(last, found.Role+" /^"+pattern+"$/")
			} else {
				candidates = append(candidates, found.Role+" /^"+pattern+"$/", candidate)
			}
		default:
			candidates = append(candidates, candidate)
		}
	}
	return append(candidates, last...)
}

// isOrnament reports whether a widget's name is only a sign that a style sheet draws.
func isOrnament(found snapshot.Widget) bool {
	return found.Name != found.Text() && !strings.ContainsFunc(found.Name, func(character rune) bool { return unicode.IsLetter(character) || unicode.IsDigit(character) })
}

// scopedCandidates tell a widget from its namesakes by its address, by what it lies in, or by its tag.
func scopedCandidates(found snapshot.Widget, byContent bool) (candidates []string) {
	if address := locate.Attribute(found.Node, "href"); address != "" && !strings.ContainsAny(address, `'\`) {
		candidates = append(candidates, "css "+strconv.Quote(locate.CSS(found.Node)+"[href='"+address+"']"))
	}
	for outer, has := found.Parent(); has && found.IsControl(); outer, has = outer.Parent() {
		if id := locate.ID(outer.Node); id != "" && found.Name != "" && !strings.Contains(id+found.Name, "'") {
			candidates = append(candidates, "xpath "+strconv.Quote("//*[@id='"+id+"']//"+found.Role+"[@name='"+found.Name+"']"))
			break
		}
	}
	if text := found.Text(); byContent && hasOwnText(found.Node) && len(text) < 40 && !strings.Contains(text, "'") {
		candidates = append(candidates, "xpath "+strconv.Quote("//*[@tag='"+found.Tag+"' and normalize-space(.)='"+text+"']"))
	}
	return candidates
}

// sturdiest returns the first selector that finds the widget in each place where it was seen, and never finds several.
// For a widget of the first screen, one will do that finds several in a few other places, since the draft can keep out of those.
func (s *survey) sturdiest(places []place, byContent bool) (fallback string, found bool) {
	const mostPlaces = 30
	var candidates []string
	for _, known := range s.given {
		candidates = append(candidates, known.selector)
	}
	for _, candidate := range append(candidates, s.candidatesOf(places[0].Widget, byContent)...) {
		parsed, err := snapshot.ParseSelector(candidate)
		if err != nil || slices.ContainsFunc(spread(places, mostPlaces), func(at place) bool { return !slices.Contains(at.tree.Select(parsed), at.Widget) }) {
			continue
		}
		// A person's few trees tell too little to keep an action off a namesake of another kind.
		if s.isRecorded && slices.ContainsFunc(s.trees, func(tree *snapshot.Tree) bool {
			return slices.ContainsFunc(tree.Select(parsed), func(other snapshot.Widget) bool { return other.Tag != places[0].Tag })
		}) {
			continue
		}
		isAmbiguous := func(tree *snapshot.Tree) bool { return len(snapshot.InFront(tree.Select(parsed))) > 1 }
		if !slices.ContainsFunc(s.trees, isAmbiguous) {
			return candidate, true
		}
		if !found && places[0].tree == s.trees[0] && !isAmbiguous(s.trees[0]) && 2*len(slices.DeleteFunc(slices.Clone(s.trees), isAmbiguous)) > len(s.trees) {
			fallback, found = candidate, true
		}
	}
	return fallback, found
}

// identities follows the widgets that pass a test from tree to tree, by where they stand. Those that mostly share their place are left out.
func (s *survey) identities(wanted func(snapshot.Widget) bool) (all [][]place) {
	numbers, shared := map[string]int{}, map[int]int{}
	for _, tree := range s.trees {
		for _, found := range tree.Widgets() {
			if !wanted(found) {
				continue
			}
			key := identityOf(found)
			number, known := numbers[key]
			if !known {
				number, numbers[key], all = len(all), len(all), append(all, nil)
			}
			if known && all[number][len(all[number])-1].tree == tree {
				shared[number]++
			}
			all[number] = append(all[number], place{found, tree})
		}
	}
	for number, times := range shared {
		if 4*times > len(all[number]) || all[number][0].tree != s.trees[0] {
			all[number] = nil
		}
	}
	return slices.DeleteFunc(all, func(places []place) bool { return places == nil })
}

func identityOf(found snapshot.Widget) string {
	key := found.Role + " "
	if found.Name != found.Text() {
		key += found.Name
	}
	for depth, has := 0, true; has && depth < 3; depth++ {
		key += " " + found.Tag + locate.CSS(found.Node) + locate.ID(found.Node)
		if locate.ID(found.Node) != "" {
			break
		}
		found, has = found.Parent()
	}
	return key
}

// identityOfControl is the same for a control in any tree, whatever it counts. It is empty for no widget.
func identityOfControl(found snapshot.Widget) string {
	if found.Node == nil {
		return ""
	} else if locate.ID(found.Node) != "" {
		return identityOf(found)
	}
	return identityOf(found) + " " + snapshot.WithoutDigits(found.Name)
}

func hasOwnText(node *snapshot.Node) bool {
	return slices.ContainsFunc(node.Children, func(child *snapshot.Node) bool {
		return child.Role == snapshot.RoleText && child.States.Has(snapshot.Visible) && strings.TrimSpace(child.Value) != ""
	})
}

var timePattern = regexp.MustCompile(`(?i)\b(ago|just now|yesterday)\b|\d:\d\d`)

// tellsTime reports whether a text is a moment or an age, which may change too slowly for a pause to show it.
func tellsTime(node *snapshot.Node) bool {
	return strings.HasSuffix(node.Tag, "time") || node.Role == snapshot.RoleText && timePattern.MatchString(node.Value) || slices.ContainsFunc(node.Children, tellsTime)
}

func inControl(found snapshot.Widget) bool {
	for has := true; has; found, has = found.Parent() {
		if found.IsControl() || found.States.Has(snapshot.Field) {
			return true
		}
	}
	return false
}
