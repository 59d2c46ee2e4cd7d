// Package storagestate reads and writes a saved login, in the format of Playwright's storageState file.
package storagestate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/guispec/guispec/internal/textfile"
	"github.com/guispec/guispec/mapper"
)

// State is the cookies of a browser context, and what each origin has stored.
type State struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// Cookie is for one host, or with a Domain that starts with a dot for its subdomains too.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in seconds since 1970, or -1 for a cookie of the session.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	// SameSite is Strict, Lax, None or empty.
	SameSite string `json:"sameSite,omitempty"`
	// PartitionKey is the site at the top of the pages that see a partitioned cookie.
	PartitionKey string `json:"partitionKey,omitempty"`
	CrossSite    *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
}

// Origin is what one origin has stored.
type Origin struct {
	Origin       string     `json:"origin"`
	LocalStorage []Item     `json:"localStorage"`
	IndexedDB    []Database `json:"indexedDB,omitempty"`
}

// Item is an entry of localStorage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// IsEmpty reports whether the origin has stored nothing.
func (o Origin) IsEmpty() bool { return len(o.LocalStorage)+len(o.IndexedDB) == 0 }

// IsEmpty reports whether there is no cookie, and nothing is stored.
func (s *State) IsEmpty() bool {
	return len(s.Cookies) == 0 && !slices.ContainsFunc(s.Origins, func(origin Origin) bool { return !origin.IsEmpty() })
}

// Write writes the file.
func (s *State) Write(file io.Writer) error {
	encoder := json.NewEncoder(file)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(State{append([]Cookie{}, s.Cookies...), append([]Origin{}, s.Origins...)})
}

// written is a file, with the parts that a State does without.
type written struct {
	Cookies []struct {
		Cookie
		Value   *string  `json:"value"`
		URL     string   `json:"url"`
		Expires *float64 `json:"expires"`
	} `json:"cookies"`
	Origins []struct {
		Origin
		OPFS []any `json:"opfs"`
	} `json:"origins"`
	Credentials []any `json:"credentials"`
}

// Read reads a file. Its errors quote no value.
func Read(path string) (*State, error) {
	text, err := textfile.ReadJSON("storage state", path)
	if err != nil {
		return nil, err
	}
	state, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return state, nil
}

// IsFile reports whether a file has the parts of a storage state and no others, whatever is wrong within them.
func IsFile(path string) bool {
	var parts map[string][]map[string]any
	text, err := textfile.ReadJSON("storage state", path)
	if err != nil || json.Unmarshal(text, &parts) != nil || len(parts) == 0 {
		return false
	}
	for _, name := range []string{"cookies", "origins", "credentials"} {
		delete(parts, name)
	}
	return len(parts) == 0
}

var errOtherFile = errors.New(`this is not a storage state, which is a JSON object with "cookies" and "origins"; guispec login and Playwright's storageState() write one`)

func parse(text []byte) (*State, error) {
	var file written
	err := json.Unmarshal(text, &file)
	if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is && mistyped.Field != "" {
		kind, _, _ := strings.Cut(mistyped.Value, " ")
		field := strings.NewReplacer(".Cookie.", ".", ".Origin.", ".").Replace(mistyped.Field)
		return nil, fmt.Errorf("line %d: %s cannot be a JSON %s", 1+strings.Count(string(text[:mistyped.Offset]), "\n"), field, kind)
	}
	if err != nil || file.Cookies == nil && file.Origins == nil {
		return nil, errOtherFile
	}
	if len(file.Credentials) > 0 {
		return nil, errors.New("it holds passkeys, which guispec cannot restore; save it without the option credentials")
	}
	state := &State{}
	for index, given := range file.Cookies {
		cookie := given.Cookie
		if given.Value == nil {
			return nil, fmt.Errorf("cookie %d (%q) has no value", index+1, cookie.Name)
		}
		cookie.Value, cookie.Expires = *given.Value, *cmp.Or(given.Expires, new(-1.0))
		if err := cookie.complete(given.URL); err != nil {
			return nil, fmt.Errorf("cookie %d (%q) %w", index+1, cookie.Name, err)
		}
		state.Cookies = append(state.Cookies, cookie)
	}
	for index, given := range file.Origins {
		origin := given.Origin
		address, err := url.Parse(origin.Origin)
		if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			return nil, fmt.Errorf("origin %d is not one such as https://example.com", index+1)
		}
		origin.Origin = mapper.OriginOf(origin.Origin)
		if len(given.OPFS) > 0 {
			return nil, fmt.Errorf("it holds private files of %s, which guispec cannot restore; save it without the option opfs", origin.Origin)
		}
		if _, err := origin.Packed(); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(state.Origins, func(earlier Origin) bool { return earlier.Origin == origin.Origin }) {
			return nil, fmt.Errorf("the origin %s is listed twice", origin.Origin)
		}
		state.Origins = append(state.Origins, origin)
	}
	return state, nil
}

// latestExpiry is the end of the year 9999.
const latestExpiry = 253402300799

// complete takes the domain and the path from a url, if the file gives one, and checks the rest.
func (c *Cookie) complete(reference string) error {
	if address, err := url.Parse(reference); err == nil && address.Host != "" && c.Domain == "" {
		c.Domain, c.Secure = address.Hostname(), address.Scheme == "https"
		c.Path = cmp.Or(address.Path[:max(strings.LastIndex(address.Path, "/"), 0)], "/")
	}
	c.Domain = strings.ToLower(c.Domain)
	switch {
	case c.Domain == "" || !strings.HasPrefix(c.Path, "/"):
		return errors.New("needs a domain and a path that starts with /, or a url")
	case strings.ContainsAny(c.Domain, "/ ") || strings.Count(c.Domain, ":") == 1:
		return errors.New("has a domain that is not a bare host, such as example.com")
	case strings.ContainsAny(c.Name, "=;\r\n\x00") || strings.ContainsAny(c.Value, ";\r\n\x00"):
		return errors.New("has a character that a cookie cannot hold")
	case c.Expires < 0 && c.Expires != -1 || c.Expires > latestExpiry:
		return errors.New("has an expires that is neither -1 nor seconds since 1970")
	case !slices.Contains([]string{"", "Strict", "Lax", "None"}, c.SameSite):
		return errors.New("has a sameSite that is not Strict, Lax or None")
	case c.SameSite == "None" && !c.Secure:
		// Firefox and WebKit list a cookie with no SameSite so, and a browser takes None only for a secure one.
		c.SameSite = ""
	}
	return nil
}
