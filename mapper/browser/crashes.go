package browser

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
)

// BlockedFetch is the warning for a rejection that guispec itself brought about.
const BlockedFetch = "the app left a failed fetch unhandled, after a request outside the allowed origins was blocked"

// skippedTransition is how a browser rejects promises of its own, which a page need not even know, when it leaves out the animation of a view transition.
var skippedTransition = regexp.MustCompile(`^(?:AbortError|InvalidStateError): (?:Transition was (?:skipped|aborted)|Skipp(?:ed|ing) [Vv]iew ?[Tt]ransition)`)

// thrown is an uncaught error, with the protocol's name for it.
type thrown struct {
	mapper.Crash
	id string
}

// Throw keeps an uncaught exception or an unhandled rejection for the next observation.
func (s *State) Throw(id string, rejection bool, message, stack string) {
	const mostKept = 100
	if rejection && skippedTransition.MatchString(message) {
		return
	}
	// A flood of one message leaves room for the others.
	if len(s.thrown) >= 2*mostKept || len(s.thrown) >= mostKept && slices.ContainsFunc(s.thrown, func(earlier thrown) bool { return earlier.Message == message }) {
		return
	}
	crash := mapper.Crash{Kind: mapper.Exception, Message: message, Stack: cleanStack(stack)}
	if rejection {
		crash.Kind = mapper.Rejection
	}
	s.thrown = append(s.thrown, thrown{crash, id})
}

// Revoke forgets a rejection that got its handler before the step ended.
func (s *State) Revoke(id string) {
	s.thrown = slices.DeleteFunc(s.thrown, func(earlier thrown) bool { return earlier.id == id })
}

// IsFailedFetch reports whether a rejection's message is that of a fetch or an import that got no reply.
func IsFailedFetch(message string) bool {
	return strings.Contains(message, "Failed to fetch") || strings.Contains(message, "NetworkError when attempting to fetch")
}

// exceptions returns what was thrown, each message once.
func (s *State) exceptions() (crashes []*mapper.Crash) {
	for _, each := range s.thrown {
		crash := each.Crash
		// A page is not told what a script from another origin threw.
		if crash.Message == "Script error." {
			crash.Message = cmp.Or(s.Logged, crash.Message)
		}
		if s.fetchBlocked && crash.Kind == mapper.Rejection && IsFailedFetch(crash.Message) {
			s.Warn(BlockedFetch)
		} else if !slices.ContainsFunc(crashes, func(earlier *mapper.Crash) bool { return earlier.Message == crash.Message }) {
			crashes = append(crashes, &crash)
		}
	}
	return crashes
}

// cleanStack leaves out guispec's own frames.
func cleanStack(stack string) string {
	var frames []string
	for line := range strings.Lines(stack) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "at ")
		if line != "" && !strings.Contains(line, web.ScriptURL) {
			frames = append(frames, line)
		}
	}
	return strings.Join(frames, "\n")
}
