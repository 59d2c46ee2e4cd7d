package verifier

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// confine keeps the app, which has started, from going to another site.
func (w *walk) confine(ctx context.Context) error {
	if !w.isAtApp() {
		page, _ := url.Parse(w.home)
		return &InputError{fmt.Errorf("the app went on to %s://%s as it started, which is not its own origin: log in with a spec's setup, or list that origin in --origins", page.Scheme, page.Host)}
	}
	fence, hasFence := w.device.(mapper.Fence)
	if !hasFence {
		return nil
	}
	return w.call(ctx, 0, func(ctx context.Context, _ mapper.Look) (mapper.Observation, error) {
		return mapper.Observation{}, fence.Confine(ctx, w.home)
	})
}

func (w *walk) inside(address string) bool {
	there, err := url.Parse(address)
	home, _ := url.Parse(w.home)
	switch {
	case err != nil || home == nil || !strings.HasPrefix(home.Scheme, "http"):
		return err == nil
	}
	return there.Scheme == home.Scheme && there.Host == home.Host || w.isListed(address)
}

func (w *walk) isListed(address string) bool {
	return w.options.Lists != nil && w.options.Lists(address)
}

// isAtApp reports whether a string begins at the address that was asked for, or at its secure or its www form.
func (w *walk) isAtApp() bool {
	asked, err := url.Parse(w.options.Address)
	page, pageErr := url.Parse(w.home)
	if err != nil || pageErr != nil || !strings.HasPrefix(asked.Scheme, "http") || !strings.HasPrefix(page.Scheme, "http") || w.isListed(w.home) {
		return true
	}
	if w.spec.SetupLength() > 0 {
		return siteOf(w.home) == siteOf(w.options.Address)
	}
	return strings.EqualFold(strings.TrimPrefix(asked.Hostname(), "www."), strings.TrimPrefix(page.Hostname(), "www.")) && (asked.Port() == page.Port() || asked.Scheme != page.Scheme || page.Port() == "")
}

var stackAddressPattern = regexp.MustCompile(`https?://[^\s/()]+`)

// foreignHost names the other site that a crash's whole stack lies in, if it does.
func (w *walk) foreignHost(crash *mapper.Crash) (host string) {
	for _, host = range stackAddressPattern.FindAllString(crash.Stack, -1) {
		if w.owns(host) {
			return ""
		}
	}
	return host
}

// owns reports whether a script or a request at an address is the app's own.
func (w *walk) owns(address string) bool {
	homes := w.homes()
	return w.isListed(address) || homes == nil || !isWeb(address) || slices.ContainsFunc(homes, func(home string) bool { return siteOf(home) == siteOf(address) })
}

// homes returns the web addresses that were asked for, and those at which the string began.
func (w *walk) homes() (homes []string) {
	if isWeb(w.options.Address) {
		homes = append(homes, w.options.Address)
	}
	began := w.began
	if began == nil && w.spec.SetupLength() == 0 {
		began = w.tree
	}
	for _, part := range cmp.Or(began, &snapshot.Tree{}).Parts() {
		if isWeb(part.URL) {
			homes = append(homes, part.URL)
		}
	}
	return homes
}

func isWeb(address string) bool { return strings.HasPrefix(address, "http") }

// strayedTo names the other site that an app's page is on, or returns "". Another port of the same host is another app.
func (w *walk) strayedTo(app string) string {
	address := w.tree.App(app).URL
	page, err := url.Parse(address)
	if err != nil || !isWeb(address) || w.isListed(address) || w.homes() == nil || slices.ContainsFunc(w.homes(), func(home string) bool {
		own, err := url.Parse(home)
		return err == nil && siteOf(home) == siteOf(address) && own.Port() == page.Port()
	}) {
		return ""
	}
	return page.Scheme + "://" + page.Host
}

// stray is a generated input that would have gone to another site.
type stray struct{ origin string }

func (s *stray) Error() string {
	return "the app led to " + s.origin + ", where generated events do not click or type, so the string ended there; if that site is part of the app, list it in --origins"
}

// harmless are the verbs that give a page no input.
var harmless = []string{"back", "closetab", "visit", "wait", "rotate", "dismiss"}

// checkSite returns a *stray for an input that nobody wrote down and that another site would get.
func (w *walk) checkSite(input spec.Input) error {
	if !w.generated || slices.Contains(harmless, input.Verb) {
		return nil
	}
	if origin := w.strayedTo(input.App); origin != "" {
		return &stray{origin}
	}
	return nil
}

// foreignSource names the other site that a crash is the fault of, or returns "". A script that an app under a spec takes in is its own, wherever it comes from.
func (w *walk) foreignSource(crash *mapper.Crash) string {
	switch {
	case crash.Kind == mapper.ServerError && !w.owns(crash.Address):
		return stackAddressPattern.FindString(crash.Address)
	case w.raw || w.began != nil && w.tree.Apps == nil && w.strayedTo("") != "":
		return w.foreignHost(crash)
	}
	return ""
}

func siteOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	host := parsed.Hostname()
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return site
	}
	return host
}
