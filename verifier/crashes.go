package verifier

import (
	"slices"

	"github.com/guispec/guispec/mapper"
)

// takeCrash keeps a crash as the step's failure, unless it is ignored, is another site's, or is one that a raw string goes on after since it is reported already.
func (w *walk) takeCrash(crash *mapper.Crash) {
	if place, isIgnored := w.spec.Ignores(crash.Message, crash.Error()); isIgnored || w.tolerant {
		if w.counted {
			w.noteIgnored(crash, place.String())
		}
		return
	}
	if foreign := w.foreignSource(crash); foreign != "" {
		if w.counted && crash.Kind == mapper.ServerError {
			w.Warn(foreign + ", which is not the app's, had a " + crash.Error())
		} else if w.counted {
			w.Warn("a script of " + foreign + ", which is not the app's, raised an " + crash.Error())
		}
		return
	}
	var known *Failure
	if w.raw {
		known = w.known(&finding{crashes: []*mapper.Crash{crash}, raw: true})
	}
	if known == nil {
		w.crashes = append(w.crashes, crash)
		return
	}
	w.recurred = append(w.recurred, crash)
	if w.counted && !slices.Contains(w.met, known) {
		w.met = append(w.met, known)
		known.Occurrences++
	}
}

// markRecurred makes a step red for the known crashes that it met, though the string goes on.
func (w *walk) markRecurred(step *Step) {
	const most = 3
	for _, crash := range w.recurred[:min(len(w.recurred), most)] {
		step.OK, step.Post = false, append(step.Post, w.crashCheck(crash))
	}
	w.recurred = nil
}

// noteIgnored counts a crash under the first of its fingerprint, so that one with a time in its message does not crowd out the others.
func (v *Verifier) noteIgnored(crash *mapper.Crash, place string) {
	const most = 100
	kind := fingerprint(crash)
	if len(v.result.Ignored) >= most && v.ignored[kind] == 0 {
		crash, kind = &mapper.Crash{Kind: crash.Kind, Message: "and others"}, place
	}
	if v.ignored[kind] == 0 {
		v.result.Ignored = append(v.result.Ignored, Ignored{Message: clip(v.masker.Text(crash.Error()), 500), Place: place})
		v.ignored[kind] = len(v.result.Ignored)
	}
	v.result.Ignored[v.ignored[kind]-1].Count++
}
