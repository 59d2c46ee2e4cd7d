package explore

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// address is what may be said of a page before it is seen.
type address struct {
	// whole is without the origin, which may be another in each string.
	whole string
	// kind is the route with the names in its query, and tail the route's last part with its depth, which /ada/issues and /grace/issues share.
	kind, route, tail string
	// isAnchor says that its fragment names a place in a page, and no route.
	isAnchor bool
}

func (n *namer) addressOf(there *url.URL) address {
	route := n.route(there.String(), true)
	_, inner, _ := strings.Cut(there.Fragment, "?")
	query, _ := url.ParseQuery(cmp.Or(inner, there.RawQuery)) // What can be read of it will do.
	return address{
		whole: there.RequestURI() + "#" + there.Fragment, route: route, tail: strconv.Itoa(strings.Count(route, "/")) + path.Base(route),
		kind: route + "?" + strings.Join(slices.Sorted(maps.Keys(query)), "&"), isAnchor: there.Fragment != "" && !strings.ContainsAny(there.Fragment[:1], "/!"),
	}
}

// destination returns where an address leads from a scene, or false if that is no page.
func (n *namer) destination(s *scene, written string) (address, bool) {
	base, err := url.Parse(s.tree.URL)
	if err != nil {
		return address{}, false
	}
	there, err := base.Parse(strings.TrimSpace(written))
	if err != nil || there.Scheme != base.Scheme || written == "#" {
		return address{}, false
	}
	return n.addressOf(there), true
}

// visits counts the arrivals at each kind, route and tail of address.
type visits map[string]int

func (v visits) arrive(at address) {
	v[at.kind]++
	v[at.route]++
	v[at.tail]++
}

// novelty is above 1 for a page like none that was seen, and falls with each visit to its kind.
func (v visits) novelty(at address) float64 {
	switch {
	case v[at.kind] > 0:
		return 0.3 / float64(v[at.kind])
	case v[at.route] > 0:
		return 0.5
	case v[at.tail] > 0:
		return 0.8 / float64(1+v[at.tail])
	case at.isAnchor:
		return 1
	}
	return 1.5
}

var documentPattern = regexp.MustCompile(`(?i)\.(json|xml|rss|atom|txt|csv|pdf|zip|gz|bundle|diff|patch|png|jpe?g|svg)($|[?#])`)

// isDocumentLink reports whether a link gives a file, in which there is nothing to use.
func isDocumentLink(node *snapshot.Node) bool {
	_, downloads := node.Attribute("download")
	return node.Tag == "a" && (downloads || documentPattern.MatchString(attribute(node, "href")))
}
