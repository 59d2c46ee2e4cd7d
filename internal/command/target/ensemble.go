package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// Member is one of several apps, with the name that the spec gives it.
type Member struct {
	Name string
	*Target
}

// Join returns one target that stands for several. It closes them with itself, and resets as the first does.
func Join(members []Member) *Target {
	var labels []string
	for _, member := range members {
		labels = append(labels, member.Name+" = "+member.Label)
	}
	devices := &ensemble{members: members}
	joined := &Target{Device: devices, Label: strings.Join(labels, ", "), browser: members[0].browser}
	if clocks, all := able[mapper.Clock](devices); all {
		joined.Device = clocked{devices, clocks}
	}
	return joined
}

// ensemble is a device of devices. An input goes to one, and all are observed after it.
type ensemble struct {
	members []Member
	// shown is the latest observation.
	shown *snapshot.Tree
}

func (e *ensemble) Name() string {
	var names []string
	for _, member := range e.members {
		if name := member.Device.Name(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

// Verbs returns those that any member has.
func (e *ensemble) Verbs() (verbs []string) {
	for _, member := range e.members {
		verbs = append(verbs, member.Device.Verbs()...)
	}
	return slices.Compact(slices.Sorted(slices.Values(verbs)))
}

// each calls all members at once, and returns the first's error with its name.
func (e *ensemble) each(call func(index int, device mapper.Device) error) error {
	errs := make([]error, len(e.members))
	var all sync.WaitGroup
	for index, member := range e.members {
		all.Go(func() { errs[index] = member.named(call(index, member.Device)) })
	}
	all.Wait()
	return cmp.Or(errs...)
}

func (m Member) named(err error) error {
	if crash, isCrash := errors.AsType[*mapper.Crash](err); isCrash {
		return m.crash(crash)
	}
	if _, isObstacle := errors.AsType[*mapper.Obstacle](err); err == nil || isObstacle {
		return err
	}
	return fmt.Errorf("%s: %w", m.Name, err)
}

func (m Member) crash(crash *mapper.Crash) *mapper.Crash {
	message, rest, _ := strings.Cut(crash.Message, "\n")
	named := *crash
	named.Message = strings.TrimSuffix(message+" (in "+m.Name+")\n"+rest, "\n")
	return &named
}

// Prepare implements mapper.Preparer.
func (e *ensemble) Prepare(ctx context.Context) error {
	return e.each(func(_ int, device mapper.Device) error {
		if preparer, prepares := device.(mapper.Preparer); prepares {
			return preparer.Prepare(ctx)
		}
		return nil
	})
}

// Start goes in the spec's order, since an app may depend on who was there first.
func (e *ensemble) Start(ctx context.Context) error {
	for _, member := range e.members {
		if err := member.Device.Start(ctx); err != nil {
			return member.named(err)
		}
	}
	return nil
}

// Perform gives a wait to every member, since time passes for all.
func (e *ensemble) Perform(ctx context.Context, input mapper.Input, look mapper.Look) (mapper.Observation, error) {
	if input.Verb == "wait" {
		return e.gather(func(_ int, device mapper.Device) (mapper.Observation, error) { return device.Perform(ctx, input, look) })
	}
	actor := e.indexOf(input.App)
	own, err := e.members[actor].Device.Perform(ctx, input, look)
	if err != nil {
		return own, e.members[actor].named(err)
	}
	return e.gather(func(index int, device mapper.Device) (mapper.Observation, error) {
		if index == actor {
			return own, nil
		}
		return device.Observe(ctx, look)
	})
}

func (e *ensemble) Observe(ctx context.Context, look mapper.Look) (mapper.Observation, error) {
	return e.gather(func(_ int, device mapper.Device) (mapper.Observation, error) { return device.Observe(ctx, look) })
}

func (e *ensemble) gather(ask func(index int, device mapper.Device) (mapper.Observation, error)) (mapper.Observation, error) {
	parts := make([]mapper.Observation, len(e.members))
	if err := e.each(func(index int, device mapper.Device) (err error) {
		parts[index], err = ask(index, device)
		return err
	}); err != nil {
		return mapper.Observation{}, err
	}
	whole := mapper.Observation{Tree: &snapshot.Tree{}}
	for index, member := range e.members {
		whole.Tree.Apps = append(whole.Tree.Apps, snapshot.App{Name: member.Name, Tree: parts[index].Tree})
		whole.Fenced = whole.Fenced || parts[index].Fenced
		for _, crash := range parts[index].Crashes {
			whole.Crashes = append(whole.Crashes, member.crash(crash))
		}
		whole.Stubbed = append(whole.Stubbed, parts[index].Stubbed...)
		for _, download := range parts[index].Downloads {
			download.App = member.Name
			whole.Downloads = append(whole.Downloads, download)
		}
		for _, passage := range parts[index].Passages {
			passage.App = member.Name
			whole.Passages = append(whole.Passages, passage)
		}
		for _, warning := range parts[index].Warnings {
			whole.Warnings = append(whole.Warnings, member.Name+": "+warning)
		}
	}
	e.shown = whole.Tree
	return whole, nil
}

// Screenshot sets the members' pictures side by side. One that cannot be pictured is left out.
func (e *ensemble) Screenshot(ctx context.Context, widget *snapshot.Node) (mapper.Screenshot, error) {
	const gap = 16
	shots := make([]mapper.Screenshot, len(e.members))
	err := e.each(func(index int, device mapper.Device) (err error) {
		var own *snapshot.Node
		if e.shown != nil && slices.ContainsFunc(e.shown.Apps[index].Tree.Widgets(), func(shown snapshot.Widget) bool { return shown.Node == widget }) {
			own = widget
		}
		shots[index], err = device.Screenshot(ctx, own)
		return err
	})
	if shots = slices.DeleteFunc(shots, func(shot mapper.Screenshot) bool { return shot.Image == nil }); len(shots) == 0 {
		return mapper.Screenshot{}, err
	}
	size := image.Pt(-gap, 0)
	for _, shot := range shots {
		size = image.Pt(size.X+gap+shot.Image.Bounds().Dx(), max(size.Y, shot.Image.Bounds().Dy()))
	}
	picture, root := image.NewRGBA(image.Rectangle{Max: size}), &snapshot.Node{Role: "generic", States: snapshot.Visible}
	draw.Draw(picture, picture.Bounds(), image.NewUniform(gapColor), image.Point{}, draw.Src)
	whole, left := mapper.Screenshot{Image: picture, Tree: &snapshot.Tree{Root: root}, Scale: 1}, image.Point{}
	for _, shot := range shots {
		draw.Draw(picture, image.Rectangle{left, left.Add(shot.Image.Bounds().Size())}, shot.Image, shot.Image.Bounds().Min, draw.Src)
		if !shot.Widget.Empty() {
			whole.Widget = shot.Widget.Add(left)
		}
		if shot.Tree != nil && shot.Tree.Root != nil {
			root.Children = append(root.Children, moved(shot.Tree.Root, shot, left))
		}
		left.X += gap + shot.Image.Bounds().Dx()
	}
	return whole, nil
}

var gapColor = color.Gray{Y: 0x88}

// moved returns a subtree with its bounds in the pixels of the joined picture.
func moved(node *snapshot.Node, shot mapper.Screenshot, offset image.Point) *snapshot.Node {
	copied, box := *node, shot.Place(node).Add(offset)
	copied.Bounds, copied.Children = snapshot.Rectangle{X: box.Min.X, Y: box.Min.Y, Width: box.Dx(), Height: box.Dy()}, nil
	for _, child := range node.Children {
		copied.Children = append(copied.Children, moved(child, shot, offset))
	}
	return &copied
}

func (e *ensemble) Close() error {
	return e.each(func(index int, _ mapper.Device) error { return e.members[index].Close() })
}

// able returns the members' devices that have an ability, and whether all do.
func able[Ability any](e *ensemble) (devices []Ability, all bool) {
	for _, member := range e.members {
		if device, has := member.Device.(Ability); has {
			devices = append(devices, device)
		}
	}
	return devices, len(devices) == len(e.members)
}

// clocked is an ensemble whose members can all skip time. If only some did, their clocks would part.
type clocked struct {
	*ensemble
	clocks []mapper.Clock
}

func (c clocked) SkipTime(skip bool) {
	for _, clock := range c.clocks {
		clock.SkipTime(skip)
	}
}

func (c clocked) Skipped() (skipped time.Duration) {
	for _, clock := range c.clocks {
		skipped = max(skipped, clock.Skipped())
	}
	return skipped
}

func (e *ensemble) Keep(ctx context.Context) error {
	keepers, all := able[mapper.Keeper](e)
	if !all {
		return errors.ErrUnsupported
	}
	return e.each(func(index int, _ mapper.Device) error { return keepers[index].Keep(ctx) })
}

func (e *ensemble) Forget() {
	keepers, _ := able[mapper.Keeper](e)
	for _, keeper := range keepers {
		keeper.Forget()
	}
}

func (e *ensemble) Fetch(ctx context.Context, app, reference string) (mapper.Fetched, error) {
	member := e.members[e.indexOf(app)]
	if fetcher, fetches := member.Device.(mapper.Fetcher); fetches {
		return fetcher.Fetch(ctx, app, reference)
	}
	return mapper.Fetched{}, fmt.Errorf("%w with %s", mapper.ErrNeed, member.Device.Name())
}

// Watch implements mapper.Gate. Only the order's own app needs a gate.
func (e *ensemble) Watch(ctx context.Context, order *mapper.Order) error {
	return e.each(func(index int, device mapper.Device) error {
		own := order
		if index != e.indexOf(order.App) {
			own = &mapper.Order{Takes: order.Takes}
		}
		if gate, hasGate := device.(mapper.Gate); hasGate {
			return gate.Watch(ctx, own)
		} else if own.Nth > 0 {
			return fmt.Errorf("a disturbance %w with %s", mapper.ErrNeed, device.Name())
		}
		return nil
	})
}

// Release implements mapper.Gate.
func (e *ensemble) Release(held mapper.Passage) {
	e.members[e.indexOf(held.App)].Device.(mapper.Gate).Release(held)
}

// indexOf returns the place of the member with that name, or else of the first.
func (e *ensemble) indexOf(app string) int {
	return max(slices.IndexFunc(e.members, func(member Member) bool { return member.Name == app }), 0)
}

func (e *ensemble) Requests() (requests []mapper.Request, seen bool) {
	recorders, seen := able[mapper.Recorder](e)
	for index := 0; seen && index < len(recorders); index++ {
		var own []mapper.Request
		own, seen = recorders[index].Requests()
		for _, request := range own {
			request.App = e.members[index].Name
			requests = append(requests, request)
		}
	}
	slices.SortStableFunc(requests, func(a, b mapper.Request) int { return a.Start.Compare(b.Start) })
	return requests, seen
}

func (e *ensemble) Listen() bool {
	loggers, all := able[mapper.Logger](e)
	return all && !slices.ContainsFunc(loggers, func(logger mapper.Logger) bool { return !logger.Listen() })
}

func (e *ensemble) Lines() (lines []mapper.Line) {
	loggers, _ := able[mapper.Logger](e)
	for _, logger := range loggers {
		lines = append(lines, logger.Lines()...)
	}
	return lines
}

// Steady implements mapper.Steadier. Each member gets other numbers, as two people would.
func (e *ensemble) Steady(ctx context.Context, chance mapper.Chance) {
	steadiers, _ := able[mapper.Steadier](e)
	for _, steadier := range steadiers {
		steadier.Steady(ctx, chance)
		chance.Seed = chance.Seed*31 + 1
	}
}
