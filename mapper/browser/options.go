package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

const (
	// fewPages is how far a list is scrolled before its filter is tried, and mostPages how far at all.
	fewPages, mostPages = 8, 2000
	// mostGrowths is how often a list is followed that grows only after a wait.
	mostGrowths = 20
	// mostRedraws bounds how often an option may be drawn anew while it is aimed at.
	mostRedraws = 3
)

// optionSearch is the search for an option of a combobox or a list box that the page draws itself.
type optionSearch struct {
	*gesture
	popup
	byRole *snapshot.Selector
	byText rowText
	// chosen says that the option was clicked, and obstacle why the last one that fitted could not be.
	chosen   bool
	obstacle error
}

// clickOption opens the list, and looks for the option as a person would: among those shown, by scrolling, and by typing its name.
func (g *gesture) clickOption(ctx context.Context) error {
	name := strconv.Quote(g.Text)
	byRole, roleErr := snapshot.ParseSelector(fmt.Sprintf("option %[1]s or menuitem %[1]s or menuitemradio %[1]s or menuitemcheckbox %[1]s or treeitem %[1]s", name))
	byText, textErr := newRowText(g.Text)
	if err := cmp.Or(roleErr, textErr); err != nil {
		return err
	}
	s := &optionSearch{gesture: g, popup: newPopup(g.tab.tree(), g.Targets[0]), byRole: byRole, byText: byText}
	for _, step := range []func(context.Context) error{s.open, s.scrollOrFilter, s.await} {
		if err := step(ctx); err != nil || s.chosen {
			return err
		}
	}
	return cmp.Or(s.obstacle, mapper.Obstaclef("it has no option %s", name))
}

func (s *optionSearch) open(ctx context.Context) error {
	var isList struct{ Done bool }
	if err := s.ask(ctx, s.owner, "isScrollingList", Fields{}, &isList); err != nil {
		return err
	}
	s.isList = isList.Done
	inSight, err := s.sortOut(ctx)
	if err != nil {
		return err
	}
	options := s.options(s.byRole, s.byText)
	isPutAway := len(options) > 0 && !slices.ContainsFunc(options, func(option *snapshot.Node) bool { return s.shownBefore[option.Handle] })
	isOpen := s.isOpen() || len((&snapshot.Tree{Root: s.owner}).Select(s.byRole)) > 0
	if isOpen && (!isPutAway || s.owner.States.Has(snapshot.Expanded)) {
		return s.pick(ctx)
	}
	if err := s.toggle(ctx); err != nil || s.chosen || inSight == 0 || len(s.lists()) > 0 || s.filter() != nil {
		return err
	}
	// A list that does not say that it is open has been closed by the click, if that took the option out of sight.
	s.popup = newPopup(s.tree, s.current())
	if left, err := s.sortOut(ctx); err != nil || left >= inSight {
		return err
	}
	return s.toggle(ctx)
}

func (s *optionSearch) toggle(ctx context.Context) error {
	if err := s.click(ctx, s.owner, LeftButton, 1); err != nil {
		return err
	}
	return s.lookAndPick(ctx, Look{})
}

// sortOut counts what has the option's name or text and is in sight. What is faded out or folded up is noted as yet to appear.
func (s *optionSearch) sortOut(ctx context.Context) (inSight int, err error) {
	for _, widget := range slices.Concat(s.tree.Select(s.byRole), s.byText.in(s.tree)) {
		var putAway struct{ Done bool }
		if err := s.ask(ctx, widget.Node, "isPutAway", Fields{}, &putAway); err != nil {
			return 0, err
		}
		if putAway.Done {
			delete(s.shownBefore, widget.Handle)
		} else {
			inSight++
		}
	}
	return inSight, nil
}

func (s *optionSearch) scrollOrFilter(ctx context.Context) error {
	if s.filter() == nil {
		return s.leaf(ctx, mostPages)
	}
	if err := s.leaf(ctx, fewPages); err != nil || s.chosen || s.filter() == nil {
		return err
	}
	if err := s.enterText(ctx, s.filter(), s.Text, true); err != nil {
		return err
	}
	if err := s.lookAndPick(ctx, Look{}); err != nil || s.chosen {
		return err
	}
	return s.leaf(ctx, mostPages)
}

// await gives options that come late the time of the step. Whenever the lists have grown, it goes through them and begins that time anew.
func (s *optionSearch) await(ctx context.Context) (err error) {
	for started, growths := time.Now(), 0; err == nil && s.begun && !s.chosen && time.Since(started) < s.state.Timeout; {
		before := s.length()
		err = s.lookAndPick(ctx, Look{Again: true})
		if err == nil && !s.chosen && s.length() > before && growths < mostGrowths {
			err = s.leaf(ctx, mostPages)
			started, growths = time.Now(), growths+1
		}
	}
	return err
}

// length is how much text the lists hold.
func (s *optionSearch) length() (length int) {
	for _, list := range s.lists() {
		length += len(list.Text())
	}
	return length
}

func (s *optionSearch) refresh(ctx context.Context, look Look) error {
	tree, err := s.observe(ctx, look)
	if err != nil {
		return err
	}
	if s.tab.IsHalted() {
		return mapper.Obstaclef("a dialog opened or the tab closed before an option was chosen")
	}
	s.tree = tree
	return nil
}

func (s *optionSearch) lookAndPick(ctx context.Context, look Look) error {
	if err := s.refresh(ctx, look); err != nil {
		return err
	}
	return s.pick(ctx)
}

// pick clicks the option, if the tree has it where a pointer reaches it.
func (s *optionSearch) pick(ctx context.Context) error {
	for range mostRedraws {
		options := s.options(s.byRole, s.byText)
		if len(options) == 0 {
			return nil
		}
		for _, option := range options {
			err := s.click(ctx, option, LeftButton, 1)
			if _, blocked := errors.AsType[*mapper.Obstacle](err); !blocked || option.States.Has(snapshot.Disabled) {
				s.chosen = err == nil
				return err
			}
			s.obstacle = err
		}
		// Aiming may have scrolled the list, which then draws its rows anew.
		if err := s.refresh(ctx, Look{}); err != nil {
			return err
		}
	}
	return nil
}

// turned is the agent's answer to turnList.
type turned struct {
	Moved   bool
	Clipper int32
	Mark    string
}

func (s *optionSearch) turn(ctx context.Context, list *snapshot.Node, rewind bool) (answer turned, err error) {
	_, owner := web.SplitHandle(s.owner)
	err = s.ask(ctx, list, "turnList", Fields{"owner": owner, "rewind": rewind}, &answer)
	return answer, err
}

// leaf goes through lists that hold only the rows in view, each from its top.
func (s *optionSearch) leaf(ctx context.Context, pages int) error {
	for _, list := range s.lists() {
		for page := range pages {
			answer, err := s.turn(ctx, list.Node, page == 0)
			switch {
			case err != nil:
			case answer.Clipper != 0:
				err = s.wheel(ctx, list.Node, answer, pages)
			case answer.Moved:
				err = s.lookAndPick(ctx, Look{})
			}
			if err != nil || s.chosen {
				return err
			}
			if answer.Clipper != 0 || page > 0 && !answer.Moved {
				break
			}
		}
	}
	return nil
}

// wheel goes to each end of a list that has no scroll bar. Where a turn leaps over rows, since the page multiplies it, finer turns follow.
func (s *optionSearch) wheel(ctx context.Context, list *snapshot.Node, last turned, pages int) error {
	const page, fine = 0.8, 0.08
	hasLeapt := false
	for _, share := range []float64{page, -page, fine, -fine} {
		if share == fine && !hasLeapt {
			break
		}
		for range pages {
			clipper := s.clipper(list, last)
			if clipper == nil {
				return nil
			}
			over, err := s.aim(ctx, clipper, aiming{anywhere: true})
			if err == nil {
				err = s.act(ctx, over.Receiver, s.approach(over.place, Action{Kind: Wheel, At: over.Point, By: Point{Y: share * over.shown.Y}})...)
			}
			if err == nil {
				err = s.lookAndPick(ctx, Look{Scrolled: true})
			}
			if err != nil || s.chosen {
				return err
			}
			before := last
			if last, err = s.turn(ctx, list, false); err != nil {
				return err
			}
			if last == before {
				break
			}
			hasLeapt = hasLeapt || !sharesRow(clipper, s.clipper(list, last))
		}
	}
	return nil
}

// clipper returns the element over which the wheel turns a list, or nil if it has gone.
func (s *optionSearch) clipper(list *snapshot.Node, answer turned) *snapshot.Node {
	return descendant(s.tree.Root, func(node *snapshot.Node) bool {
		_, id := web.SplitHandle(node)
		return id == answer.Clipper && inOneDocument(node, list)
	})
}

// sharesRow reports whether two states of a list show some of the same text.
func sharesRow(before, after *snapshot.Node) bool {
	return descendant(before, func(old *snapshot.Node) bool {
		return old.Role == snapshot.RoleText && descendant(after, func(node *snapshot.Node) bool { return node.Role == old.Role && node.Value == old.Value }) != nil
	}) != nil
}
