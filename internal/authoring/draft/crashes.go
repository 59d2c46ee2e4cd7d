package draft

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
)

// fatalCrash is one that ended a string.
type fatalCrash struct {
	action  *action
	message string
}

// ignoreLine matches a masked message, whatever its numbers and its secrets are.
func ignoreLine(message string) string {
	pattern := locate.Masked.ReplaceAllLiteralString(regexp.QuoteMeta(message), ".*")
	return "ignore " + spec.Format(numberPattern.ReplaceAllLiteralString(pattern, "[0-9]+"))
}

// mendCrash lets the rehearsals go past a crash that the app survives.
func (r *rehearsal) mendCrash(crash *mapper.Crash, failing *action) {
	const mostIgnored = 20
	message, _, _ := strings.Cut(r.mask(crash.Message), "\n")
	isSurvivable := slices.Contains([]mapper.CrashKind{mapper.Exception, mapper.Rejection, mapper.ServerError}, crash.Kind) && r.Exploration.Package == ""
	if isSurvivable && message != "" && len(r.ignored) < mostIgnored && !slices.Contains(r.ignored, message) {
		r.ignored = append(r.ignored, message)
	} else if failing != nil {
		message, _, _ = strings.Cut(r.mask(crash.Error()), "\n")
		r.fatal = append(r.fatal, fatalCrash{failing, message})
	}
}

// finalLines are the body as it was rehearsed, but one that fails on the app's crashes:
// its ignore lines are comments, and it has the actions back that never did anything but crash.
func (r *rehearsal) finalLines() []string {
	for _, crash := range r.fatal {
		crash.action.isDropped = crash.action.isDropped && len(crash.action.steps) > 0
	}
	lines := r.body()
	if r.ignored != nil {
		for index := range r.ignored {
			lines[index] = "// " + lines[index]
		}
		lines = slices.Insert(lines, 0, "", "// The app crashes today, and a run fails on that. Mend the app, or take the slashes off a line to let its crash pass.")
	}
	for _, crash := range r.fatal {
		if !slices.Contains(r.liveActions(), crash.action) {
			lines = slices.Insert(lines, 0, "", "// A fault to mend: "+crash.action.name+" is left out, since it can end in "+crash.message)
		}
	}
	return append(lines, r.leftOut(lines)...)
}

// crashes tells of each crash, and what the draft does about it.
func (r *rehearsal) crashes() (lines []string) {
	const fails = "; a run of the draft fails on this"
	for _, message := range r.ignored {
		lines = append(lines, message+fails+", since its ignore line is a comment")
	}
	for _, crash := range r.fatal {
		outcome := "; the draft leaves that action out"
		if slices.Contains(r.liveActions(), crash.action) {
			outcome = fails
		}
		lines = append(lines, crash.action.name+" ends in "+crash.message+outcome)
	}
	return slices.Compact(lines)
}

// closingLines end every summary.
const closingLines = 3

var loginWarningPattern = regexp.MustCompile(`signed (the|its) user out|was left alone|the login that was given`)

// MentionLogin adds a warning to the summary if it is about staying signed in.
func (d *Draft) MentionLogin(warning string) {
	if loginWarningPattern.MatchString(warning) {
		d.Summary = slices.Insert(d.Summary, len(d.Summary)-closingLines, "warning    "+warning)
	}
}

// Mention adds a crash that exploration met to the summary, unless that tells of it already.
func (d *Draft) Mention(message string) {
	message, _, _ = strings.Cut(message, "\n")
	plain := func(text string) string { return numberPattern.ReplaceAllString(text, "") }
	if !strings.Contains(plain(strings.Join(d.Summary, "\n")), plain(message)) {
		d.Summary = slices.Insert(d.Summary, len(d.Summary)-closingLines, "crashes    "+message+"; the draft did not meet this, and `guispec explore` shows how")
	}
}

// leftOut writes the recorded actions that the draft lacks as comments, with the widgets that only they use.
func (r *rehearsal) leftOut(written []string) (lines []string) {
	for _, a := range r.actions {
		if !a.isRecorded || slices.Contains(r.liveActions(), a) {
			continue
		}
		own := append([]string{a.head()}, a.deeds()...)
		widgets, lists := r.declarations(own)
		lines = append(lines, "", "// Left out, since "+strings.ReplaceAll(a.whyLeftOut(), "\n", " "))
		for _, line := range slices.Concat(widgets, lists, own) {
			if !slices.Contains(written, line) || slices.Contains(own, line) {
				lines = append(lines, "// "+line)
			}
		}
	}
	return lines
}

func (a *action) whyLeftOut() string { return cmp.Or(a.reason, "it could not be repeated reliably") }
