package verifier

import (
	"regexp"
	"slices"

	"github.com/guispec/guispec/mapper"
)

// sieve tells the crashes that fail a turn from those that are ignored, are another site's, or are reported already.
type sieve struct {
	v    *Verifier
	plan *plan
	site *site
	// recurred are the known crashes since the last turn, which do not end a raw string. met are their failures, over the whole string.
	recurred []*mapper.Crash
	met      []*Failure
}

// sift returns the crashes that fail the turn, and notes all else that the device saw.
func (s *sieve) sift(seen mapper.Observation) (failing []*mapper.Crash) {
	for _, crash := range seen.Crashes {
		if !s.excuses(crash) && !s.recurs(crash) {
			failing = append(failing, crash)
		}
	}
	for _, warning := range seen.Warnings {
		s.warn(warning)
	}
	return failing
}

func (s *sieve) warn(message string) {
	if s.plan.counted {
		s.v.Warn(message)
	}
}

func (s *sieve) excuses(crash *mapper.Crash) bool {
	place, isIgnored := s.plan.spec.Ignores(crash.Message, crash.Error())
	switch {
	case isIgnored && s.plan.counted:
		s.v.noteIgnored(crash, place.String())
	case isIgnored || s.plan.purpose == looking:
	case crash.Kind == mapper.ServerError && !s.site.owns(crash.Address):
		s.warn(originOf(crash.Address) + ", which is not the app's, had a " + crash.Error())
	case s.foreignHost(crash) != "":
		s.warn("a script of " + s.foreignHost(crash) + ", which is not the app's, raised an " + crash.Error())
	default:
		return false
	}
	return true
}

var stackAddressPattern = regexp.MustCompile(`https?://[^\s/()]+`)

// foreignHost names the other site that a crash's whole stack lies in, if it does. Under a spec, a script that the app's own page takes in is the app's.
func (s *sieve) foreignHost(crash *mapper.Crash) (host string) {
	if !s.plan.purpose.isRaw() && (s.site.began == nil || s.site.shown.Apps != nil || s.site.strayedTo("") == "") {
		return ""
	}
	for _, host = range stackAddressPattern.FindAllString(crash.Stack, -1) {
		if s.site.owns(host) {
			return ""
		}
	}
	return host
}

func (s *sieve) recurs(crash *mapper.Crash) bool {
	known := s.v.known(&finding{crashes: []*mapper.Crash{crash}, raw: true})
	if known == nil || !s.plan.purpose.isRaw() {
		return false
	}
	s.recurred = append(s.recurred, crash)
	if s.plan.counted && !slices.Contains(s.met, known) {
		s.met = append(s.met, known)
		known.Occurrences++
	}
	return true
}

func (s *sieve) takeRecurred() []*mapper.Crash {
	recurred := s.recurred
	s.recurred = nil
	return recurred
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
