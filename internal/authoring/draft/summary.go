package draft

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/reports"
)

func (r *rehearsal) summary(text string) []string {
	count := func(keyword string) int { return strings.Count(text, "\n"+keyword+" ") }
	parts := []string{reports.Count(count("action"), "action"), reports.Count(count("widget"), "widget")}
	for _, keyword := range []string{"list", "screen"} {
		if count(keyword) > 0 {
			parts = append(parts, reports.Count(count(keyword), keyword))
		}
	}
	var known, open, restless []string
	for _, p := range r.properties {
		var unknown []string
		isPredicted := p.expect != nil || r.store.shows(p)
		for _, a := range r.liveActions() {
			isPredicted = isPredicted || p.checks[a] != "" || len(p.posts[a]) > 0 && p.posts[a][0].value != anyValue
			if slices.ContainsFunc(p.posts[a], func(own outcome) bool { return own.value == anyValue }) {
				unknown = append(unknown, a.name)
			}
		}
		switch {
		case p == r.screen || p.kind == "screen":
			continue
		case p.isRestless && p.role != read && p.role != implied && p.owner != nil:
			restless = append(restless, p.owner.selector)
		case p.isGivenUp && p.owner != nil && p.owner.list == nil:
			open = append(open, "the "+strings.NewReplacer("visible", "showing", "checked", "tick", "expanded", "opening").Replace(p.kind)+" of "+p.owner.selector)
		case p.isGivenUp:
			open = append(open, p.text)
		case unknown != nil:
			open = append(open, p.text+" after "+strings.Join(unknown, ", "))
		}
		if isPredicted {
			known = append(known, p.text)
		}
	}
	if known == nil {
		known = []string{"no value: it checks only that the controls can be used, and that nothing crashes"}
	}
	if unused := r.unused(); unused != "" {
		open = append(open, unused)
	}
	lines := []string{"found      " + strings.Join(parts, ", "), "predicts   " + strings.Join(known, ", ")}
	tell := func(title string, items []string, note string) {
		for _, item := range items {
			lines = append(lines, fmt.Sprintf("%-10s %s%s", title, item, note))
		}
	}
	if share := r.share(r.glimpses); share != "" {
		tell("covers", []string{share}, "")
	}
	tell("left open", open, "")
	for _, a := range r.actions {
		if a.isRecorded && !slices.Contains(r.liveActions(), a) {
			tell("left out", []string{a.name}, ", since "+a.whyLeftOut())
		}
	}
	tell("left out", r.unnamed, ", which signs out, or has no selector of its own")
	if len(r.proved) < len(r.takes) {
		tell("recording", []string{fmt.Sprintf("the spec allows the first %d of its %s", len(r.proved), reports.Count(len(r.takes), "event"))}, "")
	}
	tell("left out", slices.Compact(restless), ", which changes by itself")
	tell("crashes", r.crashes(), "")
	passed := "passed     " + reports.Count(r.passed, "event") + " in a row"
	if r.crashes() != nil {
		passed += ", apart from those crashes"
	}
	if !r.isWellTried() {
		passed += ", which is few for so many actions: more --time makes the draft surer"
	}
	return append(lines, passed, "", caution+" Read it, and correct what should not be so.")
}

// unused tells of the controls that the draft never uses, and names the first.
func (m *model) unused() string {
	const mostNamed = 5
	var names []string
	for _, a := range m.actions {
		if a.target != nil && !a.isRecorded && !slices.Contains(m.liveActions(), a) {
			names = append(names, strings.Replace(a.target.selector, ` "{label}"`, " "+strings.Join(a.target.members, "/"), 1))
		}
	}
	for _, own := range m.skipped {
		names = append(names, strings.TrimSuffix(own.Role+" "+strconv.Quote(m.mask(own.Name)), ` ""`))
	}
	if names == nil {
		return ""
	}
	told := reports.Count(len(names), "control") + " with no action: " + strings.Join(names[:min(len(names), mostNamed)], ", ")
	if len(names) > mostNamed {
		told += ", …"
	}
	return told
}
