package explore

import (
	"cmp"
	"hash/fnv"
	"math"
	"slices"
)

// sweep presses each control of each place once, going to the nearest by the shortest known way. It tells apart what guided takes
// for the same: controls whose labels differ only in a number, and one control on screens whose headings do.
type sweep struct {
	*Exploration
	places map[uint64]*place
	// start is where a clean app begins.
	start *place
	last  view
	// hasPages says that a move has led to another path.
	hasPages bool
	// pressed holds the controls by their names in places, and presses counts them by their labels.
	pressed map[string]bool
	presses map[string]int
	// isFollowed says that the move under way is its own, and barren counts its moves since one ran new code.
	isFollowed bool
	barren     int
}

func newSweep(e *Exploration) *sweep {
	return &sweep{Exploration: e, places: map[uint64]*place{}, pressed: map[string]bool{}, presses: map[string]int{}}
}

// exactName is a control's key with its numbers.
func exactName(own *control) string {
	if own.Node == nil {
		return own.key
	}
	return own.key + "\x00" + own.Name + attribute(own.Node, "href")
}

// view is a scene as the sweep sees it: its plain presses, each with its name in the place.
type view struct {
	*place
	scene *scene
	moves []move
}

// viewOf keeps the last view, so that a scene stays the same place when it drops a control that is covered.
func (w *sweep) viewOf(s *scene) view {
	if w.last.scene == s {
		return w.last
	}
	where, hash := w.namer.route(s.tree.URL, true)+s.tree.Title+captionOf(s), fnv.New64a()
	hash.Write([]byte(where))
	seen, names := view{scene: s}, []string(nil)
	for _, own := range s.controls {
		if usual := w.movesOf(s, own); len(usual) > 0 && usual[0].verb == "click" {
			name := exactName(own)
			hash.Write([]byte(name))
			// A link does the same from anywhere, and so does the navigation of an app with several pages.
			if !own.isShared || own.Tag != "a" && !w.hasPages {
				name = where + name
			}
			seen.moves, names = append(seen.moves, usual[0]), append(names, name)
		}
	}
	if w.places[hash.Sum64()] == nil {
		w.places[hash.Sum64()] = &place{controls: names}
	}
	seen.place = w.places[hash.Sum64()]
	w.last = seen
	return seen
}

// captionOf returns a scene's headings, or else the first text above its controls.
func captionOf(s *scene) (caption string) {
	above := ""
	for _, widget := range s.tree.Widgets() {
		if widget.Role == "heading" {
			caption += "\x00" + widget.Name
		} else if len(s.controls) > 0 && s.controls[0].Node != nil && widget.Precedes(s.controls[0].Widget) && hasOwnText(widget.Node) {
			above = cmp.Or(above, widget.Text())
		}
	}
	return cmp.Or(caption, above)
}

// next returns a move and its worth, which is 0 if nothing is left. A move with no control is a clean start.
func (w *sweep) next(s *scene) (move, float64) {
	const hope, patience, step = 0.1, 0.98, 0.95
	w.isFollowed = false
	worth := hope * math.Pow(patience, float64(w.barren))
	here := w.viewOf(s)
	moves, names := here.moves, here.controls
	isUsable := func(made move) bool { return !w.refused[made.name()] && slices.Contains(s.controls, made.control) }
	if w.stringLength == 0 {
		w.start = here.place
	}
	var unpressed []move
	for index, made := range moves {
		if !w.pressed[names[index]] && isUsable(made) {
			unpressed = append(unpressed, made)
		}
	}
	if len(unpressed) > 0 {
		w.numbers.Shuffle(len(unpressed), func(a, b int) { unpressed[a], unpressed[b] = unpressed[b], unpressed[a] })
		return slices.MinFunc(unpressed, func(a, b move) int { return w.presses[exactName(a.control)] - w.presses[exactName(b.control)] }), worth
	}
	for _, name := range here.controls {
		w.pressed[name] = true // What is left is covered, or cannot be used.
	}
	hasUnpressed := func(there *place) bool {
		return slices.ContainsFunc(there.controls, func(name string) bool { return !w.pressed[name] })
	}
	first, length := route(here.place, hasUnpressed)
	if index := slices.Index(names, first); length > 0 && index >= 0 && isUsable(moves[index]) {
		return moves[index], worth * math.Pow(step, float64(length))
	}
	if w.stringLength > 0 && w.start != nil {
		if _, length := route(w.start, hasUnpressed); length > 0 || hasUnpressed(w.start) {
			return move{}, worth * math.Pow(step, float64(length)) / 2
		}
	}
	return move{}, 0
}

func (w *sweep) learn(made outcome) {
	if w.isFollowed {
		w.barren++
		if made.code > 0 {
			w.barren /= 2
		}
	}
	w.isFollowed = false
	w.hasPages = w.hasPages || w.namer.route(made.before.tree.URL, false) != w.namer.route(made.after.tree.URL, false)
	from := w.viewOf(made.before)
	moves, names := from.moves, from.controls
	index := slices.IndexFunc(moves, func(own move) bool { return own.control == made.control })
	if index < 0 || made.verb != "click" {
		return
	}
	to := w.viewOf(made.after).place
	w.pressed[names[index]] = true
	w.presses[exactName(made.control)]++
	from.ways = append(slices.DeleteFunc(from.ways, func(known way) bool { return known.move == names[index] }), way{names[index], to})
}
