package logcat

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// Kind tells crashes apart.
type Kind string

// The kinds of crash.
const (
	Java   Kind = "java"
	ANR    Kind = "anr"
	Native Kind = "native"
)

// Crash is a process's uncaught exception, its failure to respond, or its fatal signal.
type Crash struct {
	Kind Kind
	Time time.Time
	PID  int
	// Process is "" until the log names it.
	Process string
	// Cause is the class of the root cause, the kind of an ANR's reason, or the signal's name.
	Cause string
	// Message is the root cause's message, the ANR's reason, or the abort message. Addresses and identity hashes in it are "…".
	Message string
	// Component is the activity or service of an ANR, if the log names one.
	Component string
	// Frames are the app's own top frames, or the top frames if none is the app's.
	Frames []string
	// Text is the whole report, without the prefixes of its lines.
	Text string
}

// Of reports whether the crash is in one of a package's processes.
func (c Crash) Of(packageName string) bool {
	name, _, _ := strings.Cut(c.Process, ":")
	// With no tombstone, a signal names only the last 15 characters of its process.
	cut := c.Kind == Native && len(c.Process) == 15 && len(c.Frames) == 0
	return name != "" && (name == packageName || cut && strings.HasSuffix(packageName, name))
}

// Summary says in one line what happened.
func (c Crash) Summary() string {
	summary := c.Cause
	if c.Kind == ANR {
		summary = strings.TrimSpace("ANR in " + c.Process + " " + bracketed(c.Component))
	}
	if message, _, _ := strings.Cut(c.Message, "\n"); message != "" {
		summary += ": " + message
	}
	return summary
}

func bracketed(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}

var (
	addressPattern = regexp.MustCompile(`\b0x[0-9a-fA-F]+\b|@[0-9a-f]{4,16}\b|\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[0-9a-f]{6,16}\b`)
	dataPattern    = regexp.MustCompile(`[0-9]+|"[^"]*"|'[^']*'`)
	// offsetPattern finds a native frame's offset in its function.
	offsetPattern = regexp.MustCompile(`\+\d+\)$`)
)

// steady takes out of a message what differs each time that the same fault occurs.
func steady(message string) string {
	return addressPattern.ReplaceAllStringFunc(message, func(token string) string {
		switch {
		case token[0] == '@':
			return "@…"
		case strings.ContainsAny(token, "0123456789"):
			return "…"
		}
		return token // A word, such as "facade".
	})
}

// Fingerprint is the same for the same fault in any run: it holds no time, process
// number, address or line number, nor a Java message where there are frames.
func (c Crash) Fingerprint() string {
	parts := []string{string(c.Kind), c.Process, c.Cause, c.Component}
	if c.Kind == Native || c.Kind == Java && len(c.Frames) == 0 {
		parts = append(parts, dataPattern.ReplaceAllString(c.Message, "…"))
	}
	for _, frame := range c.Frames {
		if c.Kind == Java {
			frame, _, _ = strings.Cut(frame, "(")
		}
		parts = append(parts, offsetPattern.ReplaceAllString(frame, ")"))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " | ")
}

const mostFrames = 5

// top returns the first frames that the first filter to accept any accepts.
func top(frames []string, filters ...func(string) bool) []string {
	for _, accepts := range filters {
		if kept := slices.DeleteFunc(slices.Clone(frames), func(frame string) bool { return !accepts(frame) }); len(kept) > 0 {
			return kept[:min(len(kept), mostFrames)]
		}
	}
	return nil
}

func anyFrame(string) bool { return true }
