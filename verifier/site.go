package verifier

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// site tells the addresses of one string's app from those of others.
type site struct {
	// asked is the app's address. lists, if not nil, knows the origins that were listed as its own too.
	asked    string
	lists    func(address string) bool
	hasSetup bool
	// began is what the app showed when it was ready, and shown what it shows now. Each is nil until then.
	began, shown *snapshot.Tree
}

func isWeb(address string) bool { return strings.HasPrefix(address, "http") }

func (s *site) isListed(address string) bool { return s.lists != nil && s.lists(address) }

// homes returns the web addresses that were asked for, and those at which the string began.
func (s *site) homes() []string {
	began := s.began
	if began == nil && !s.hasSetup {
		began = s.shown
	}
	homes := []string{s.asked}
	for _, part := range cmp.Or(began, &snapshot.Tree{}).Parts() {
		homes = append(homes, part.Tree.URL)
	}
	return slices.DeleteFunc(homes, func(home string) bool { return !isWeb(home) })
}

// isHome reports whether an address is listed, is not on the web, or is like one of the homes.
func (s *site) isHome(address string, isLike func(home, other *url.URL) bool) bool {
	homes := s.homes()
	return s.isListed(address) || len(homes) == 0 || !isWeb(address) ||
		slices.ContainsFunc(homes, func(home string) bool { return isLike(parsed(home), parsed(address)) })
}

// owns reports whether a script or a request at an address is the app's own. It may come from another subdomain or port.
func (s *site) owns(address string) bool {
	return s.isHome(address, func(home, other *url.URL) bool { return domainOf(home) == domainOf(other) })
}

// strayedTo names the other site that an app's page is on, or returns "". Another port of the same host is another app.
func (s *site) strayedTo(app string) string {
	address := s.shown.App(app).URL
	if s.isHome(address, func(home, other *url.URL) bool {
		return domainOf(home) == domainOf(other) && home.Port() == other.Port()
	}) {
		return ""
	}
	return originOf(address)
}

// holds reports whether an address is at the origin where the string began, or at a listed one.
func (s *site) holds(address string) bool {
	if _, err := url.Parse(address); err != nil || s.began == nil || !isWeb(s.began.URL) {
		return err == nil
	}
	return originOf(address) == originOf(s.began.URL) || s.isListed(address)
}

// checkStart refuses a string that began neither at the address that was asked for, nor at its secure or its www form.
func (s *site) checkStart() error {
	if !isWeb(s.asked) || !isWeb(s.began.URL) || s.isListed(s.began.URL) {
		return nil
	}
	asked, page := parsed(s.asked), parsed(s.began.URL)
	isThere := domainOf(asked) == domainOf(page)
	if !s.hasSetup {
		isSameHost := strings.EqualFold(strings.TrimPrefix(asked.Hostname(), "www."), strings.TrimPrefix(page.Hostname(), "www."))
		isThere = isSameHost && (asked.Port() == page.Port() || asked.Scheme != page.Scheme || page.Port() == "")
	}
	if isThere {
		return nil
	}
	return fmt.Errorf("the app went on to %s as it started, which is not its own origin: log in with a spec's setup, or list that origin in --origins", originOf(s.began.URL))
}

// stray is a generated input that would have gone to another site.
type stray struct{ origin string }

func (s *stray) Error() string {
	return "the app led to " + s.origin + ", where generated events do not click or type, so the string ended there; if that site is part of the app, list it in --origins"
}

// harmless are the verbs that give a page no input.
var harmless = []string{"back", "closetab", "visit", "wait", "rotate", "dismiss"}

// admit returns a *stray for an input that another site would get.
func (s *site) admit(input spec.Input) error {
	if origin := s.strayedTo(input.App); origin != "" && !slices.Contains(harmless, input.Verb) {
		return &stray{origin}
	}
	return nil
}

// parsed keeps of an address only what comes before its path, which a browser may leave ill-formed.
func parsed(address string) *url.URL {
	scheme, rest, _ := strings.Cut(address, "://")
	authority := rest[:strings.IndexAny(rest+"/", "/?#")]
	return &url.URL{Scheme: scheme, Host: authority[strings.LastIndex(authority, "@")+1:]}
}

func originOf(address string) string { return parsed(address).String() }

// domainOf returns the registered domain, or the host where it has none.
func domainOf(address *url.URL) string {
	host := strings.ToLower(address.Hostname())
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return domain
	}
	return host
}
