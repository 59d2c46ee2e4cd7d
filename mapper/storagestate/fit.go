package storagestate

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
)

// HasExpired reports whether a browser would drop the cookie.
func (c Cookie) HasExpired(now time.Time) bool {
	return c.Expires >= 0 && c.Expires <= float64(now.Unix())
}

// IsFor reports whether the cookie goes to a host.
func (c Cookie) IsFor(host string) bool {
	host = strings.ToLower(host)
	return strings.Trim(c.Domain, ".[]") == host || strings.HasPrefix(c.Domain, ".") && strings.HasSuffix(host, c.Domain)
}

// GoesTo reports whether a browser would send the cookie to an address. It takes this machine to be secure.
func (c Cookie) GoesTo(address *url.URL) bool {
	isSecure := address.Scheme == "https" || isLoopback(strings.ToLower(address.Hostname()))
	return c.IsFor(address.Hostname()) && strings.HasPrefix(address.EscapedPath()+"/", strings.TrimSuffix(c.Path, "/")+"/") && (isSecure || !c.Secure)
}

var forgeryGuard = regexp.MustCompile(`(?i)[cx]srf`)

func (c Cookie) mayBeLogin() bool {
	return (c.HTTPOnly || isCredential(c.Name)) && !forgeryGuard.MatchString(c.Name) && !isTrivial(c.Value, true)
}

func isLoopback(host string) bool {
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}

// OriginsFor returns the origins as an app gets them. A port on loopback is often picked afresh, so there
// an app that is not listed also gets the storage of the one origin with its host.
func (s *State) OriginsFor(app string) []Origin {
	own := mapper.OriginOf(app)
	address, err := url.Parse(own)
	if err != nil || !isLoopback(address.Hostname()) || slices.ContainsFunc(s.Origins, func(origin Origin) bool { return origin.Origin == own }) {
		return s.Origins
	}
	neighbours := slices.DeleteFunc(slices.Clone(s.Origins), func(origin Origin) bool {
		other, err := url.Parse(origin.Origin)
		return err != nil || other.Hostname() != address.Hostname()
	})
	if len(neighbours) != 1 {
		return s.Origins
	}
	neighbours[0].Origin = own
	return slices.Concat(s.Origins, neighbours)
}

// Fit says why the state cannot sign anyone in to the app at a URL, or returns nil.
func (s *State) Fit(app string, now time.Time) error {
	address, err := url.Parse(app)
	if err != nil {
		return errors.New("the app's URL is not valid")
	}
	if s.IsEmpty() {
		return errors.New("it holds no cookie and no storage")
	}
	host, origins := address.Hostname(), s.OriginsFor(app)
	listed := slices.IndexFunc(origins, func(origin Origin) bool { return origin.Origin == mapper.OriginOf(app) })
	own := slices.DeleteFunc(slices.Clone(s.Cookies), func(cookie Cookie) bool { return !cookie.IsFor(host) })
	var stored Origin
	if listed >= 0 {
		stored = origins[listed]
	}
	switch {
	case len(own) == 0 && listed < 0:
		return fmt.Errorf("it is for %s, and has nothing for the app's host %s", s.places(), host)
	case len(own) == 0 && stored.IsEmpty():
		// The login lives at another host, as with single sign-on.
		own = s.Cookies
	case stored.IsEmpty() && address.Scheme == "http" && !isLoopback(host) && !slices.ContainsFunc(own, func(cookie Cookie) bool { return !cookie.Secure }):
		return fmt.Errorf("its cookies for %s are only for https, and the app's address is http", host)
	}
	live := slices.DeleteFunc(slices.Clone(own), func(cookie Cookie) bool { return cookie.HasExpired(now) })
	lapsed := lapsedLogin(own, now)
	switch {
	case len(live) == 0 && len(own) > 0 && stored.IsEmpty() && lapsed == "":
		return errors.New(expiry(own[0]))
	case lapsed != "" && !slices.ContainsFunc(live, Cookie.mayBeLogin) && !slices.ContainsFunc(stored.secrets(), func(secret Secret) bool { return secret.likely }):
		return errors.New(lapsed)
	}
	return nil
}

// Lapsed says which of the app's cookies has expired that may be its login, or is empty.
func (s *State) Lapsed(host string, now time.Time) string {
	return lapsedLogin(slices.DeleteFunc(slices.Clone(s.Cookies), func(cookie Cookie) bool { return !cookie.IsFor(host) }), now)
}

func lapsedLogin(cookies []Cookie, now time.Time) string {
	for _, cookie := range cookies {
		if cookie.HasExpired(now) && cookie.mayBeLogin() {
			return expiry(cookie)
		}
	}
	return ""
}

func expiry(cookie Cookie) string {
	return fmt.Sprintf("its cookie %q for %s expired on %s", cookie.Name, cookie.Domain, time.Unix(int64(cookie.Expires), 0).UTC().Format("2006-01-02 at 15:04 MST"))
}

// places names the first few hosts and origins.
func (s *State) places() string {
	const most = 4
	var places []string
	for _, cookie := range s.Cookies {
		places = append(places, strings.TrimPrefix(cookie.Domain, "."))
	}
	for _, origin := range s.Origins {
		places = append(places, origin.Origin)
	}
	slices.Sort(places)
	if places = slices.Compact(places); len(places) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(places[:most], ", "), len(places)-most)
	}
	return strings.Join(places, ", ")
}
