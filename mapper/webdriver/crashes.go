package webdriver

import (
	"cmp"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
)

// thrown is an uncaught error as watch.js reports it, or with Handled a rejection that got its handler after all.
type thrown struct {
	ID, Message, Stack string
	Rejection, Handled bool
}

// pageErrors are the errors since the last observation.
type pageErrors struct {
	thrown []thrown
	// known holds the ids of all, since each may arrive both by itself and with an observation.
	known map[string]bool
	// logged is the last error on the browser's console.
	logged string
}

func (p *pageErrors) add(news thrown) {
	const mostKept = 100
	if news.Handled {
		p.thrown = slices.DeleteFunc(p.thrown, func(earlier thrown) bool { return earlier.ID == news.ID })
	} else if !p.known[news.ID] && len(p.thrown) < mostKept {
		p.thrown = append(p.thrown, news)
	}
	if p.known == nil {
		p.known = map[string]bool{}
	}
	p.known[news.ID] = true
}

// takeCrashes returns the errors since it was last called, each message once.
func (d *Device) takeCrashes() []*mapper.Crash {
	var crashes []*mapper.Crash
	for _, news := range d.errors.thrown {
		crash := &mapper.Crash{Kind: mapper.Exception, Message: strings.TrimPrefix(news.Message, "Uncaught ")}
		if news.Rejection {
			crash.Kind = mapper.Rejection
		}
		// A page is not told what a script from another origin threw.
		if crash.Message == "Script error." {
			crash.Message = cmp.Or(d.errors.logged, crash.Message)
		}
		crash.Stack = cleanStack(strings.TrimPrefix(news.Stack, news.Message))
		if d.blocked && news.Rejection && (strings.Contains(news.Message, "Failed to fetch") || strings.Contains(news.Message, "NetworkError")) {
			d.warn(web.BlockedFetch)
		} else if !slices.ContainsFunc(crashes, func(earlier *mapper.Crash) bool { return earlier.Message == crash.Message }) {
			crashes = append(crashes, crash)
		}
	}
	d.errors.thrown, d.errors.logged = nil, ""
	return crashes
}

// cleanStack leaves out guispec's own frames.
func cleanStack(stack string) string {
	var frames []string
	for line := range strings.Lines(stack) {
		if line = strings.TrimPrefix(strings.TrimSpace(line), "at "); line != "" && !strings.Contains(line, web.ScriptURL) {
			frames = append(frames, line)
		}
	}
	return strings.Join(frames, "\n")
}

func (d *Device) warn(warning string) {
	if !slices.Contains(d.warnings, warning) {
		d.warnings = append(d.warnings, warning)
	}
}

func hang(message string) error { return &mapper.Crash{Kind: mapper.Hang, Message: message} }

var (
	errSilent  = hang("the page stopped answering")
	errCrashed = &mapper.Crash{Kind: mapper.Death, Message: "the tab crashed"}
)

func (d *Device) notLoaded() error {
	return hang("the page did not load within " + max(d.options.Startup, d.timeout).String())
}
