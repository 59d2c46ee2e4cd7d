package verifier

import (
	"context"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/tape"
)

// tape keeps what the only build shows.
func (t *twin) tape(ctx context.Context, at instant) (err error) {
	frame := tape.Frame{IsLate: at.isLate, Happenings: t.new.happenings()}
	if t.reached = at; !t.new.hasEnded() {
		frame.Tree = t.v.masker.Tree(t.driver.tree)
		if shot, unpictured := t.new.shoot(ctx, nil); unpictured == nil {
			frame.Pictured, frame.Scale = t.v.masker.Tree(shot.Tree), shot.Scale
			frame.Picture, err = t.v.options.Diff.Recording.AddPicture(shot.Image)
		}
	}
	t.frames = append(t.frames, frame)
	return err
}

// tape runs the string a second time, and adds both takes to the recording.
func (r *review) tape(ctx context.Context) error {
	first, recorded := r.walk, gen.Case{Title: r.title}
	if len(first.twin.frames) == 0 {
		return nil
	}
	how, err := r.elsewhere(ctx)
	if err != nil {
		return err
	}
	second, err := r.rerun(ctx, first.judge.events, first.twin.reached, how)
	second.release()
	if err != nil {
		return err
	}
	for _, event := range first.judge.events[:first.twin.reached.events] {
		event.Arguments = first.judge.model.Conceal(event.Arguments).([]any)
		recorded.Entries = append(recorded.Entries, gen.Entry{WrittenEvent: spec.WrittenEvent{Event: event}})
	}
	var text strings.Builder
	_ = gen.Write(&text, recorded) // A builder takes all that it is given.
	var takes []tape.Take
	for _, t := range []*twin{first.twin, second.twin} {
		build := t.new.(*running).build
		if len(t.frames) > 0 {
			takes = append(takes, tape.Take{Address: r.masker.Text(withoutUser(build.Address)), Unique: build.Unique, Started: t.started, Frames: t.frames})
		}
	}
	return r.options.Diff.Recording.Add(tape.Entry{Title: r.title, Viewport: r.options.Diff.Viewport, Events: r.spec.EventsMask()(text.String())}, takes)
}

func withoutUser(address string) string {
	if !isWeb(address) {
		return address
	}
	_, rest, _ := strings.Cut(address, "://")
	return originOf(address) + rest[strings.IndexAny(rest+"/", "/?#"):]
}
