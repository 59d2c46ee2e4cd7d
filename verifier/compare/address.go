package compare

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// home takes out of addresses and texts where one build is served.
type home struct {
	// app is nil for one that is not on the web. folder is its path up to the last slash.
	app      *url.URL
	folder   string
	replacer *strings.Replacer
	mask     func(string) string
}

// ownAddress stands for the app's in a text.
const ownAddress = "«app»"

func newHome(build Build) (h home) {
	var pairs []string
	if h.mask = build.Mask; h.mask == nil {
		h.mask = func(text string) string { return text }
	}
	if build.Unique != "" {
		pairs = append(pairs, build.Unique, "«unique»")
	}
	if app, err := url.Parse(build.Address); err == nil && app.Host != "" {
		h.app, h.folder = app, app.Path[:strings.LastIndex(app.Path, "/")+1]
		origin := app.Scheme + "://" + app.Host
		for _, path := range []string{app.RequestURI(), app.Path, h.folder} {
			if path != "" {
				pairs = append(pairs, origin+path, ownAddress+"/")
			}
		}
		pairs = append(pairs, origin, ownAddress)
		if app.Port() != "" || strings.Contains(app.Host, ".") {
			pairs = append(pairs, app.Host, ownAddress)
		}
		if app.Hostname() == "127.0.0.1" {
			pairs = append(pairs, app.Scheme+"://localhost:"+app.Port(), ownAddress, "localhost:"+app.Port(), ownAddress)
		}
	}
	if pairs != nil {
		h.replacer = strings.NewReplacer(pairs...)
	}
	return h
}

func (h home) text(text string) string {
	if h.replacer == nil || len(text) < len("x.io") {
		return h.mask(text)
	}
	return h.mask(h.replacer.Replace(text))
}

// What a bundler puts before a file's ending is hexadecimal, or any eight characters. Those may as well be a date or a name, except in a bundle's own files.
var (
	hashPattern   = regexp.MustCompile(`[.-]([0-9a-f]{8,}|[\w-]{8})(\.\w{2,5})$`)
	bundlePattern = regexp.MustCompile(`/(assets|static|_next|_nuxt|_astro|immutable)/|\.(m?js|css|woff2?)$`)
)

// withoutHash takes that out of a path or a name. With isSure it need not look like a hash.
func withoutHash(path string, isSure bool) string {
	match := hashPattern.FindStringSubmatch(path)
	if match == nil || match[2] == ".html" {
		return path
	}
	isHexadecimal := strings.Trim(match[1], digits+"abcdef") == "" && strings.ContainsAny(match[1], digits) && strings.ContainsAny(match[1], "abcdef")
	isMixed := strings.ContainsAny(match[1], digits) || strings.ToLower(match[1]) != match[1]
	if isHexadecimal || isMixed && (isSure || bundlePattern.MatchString(path)) {
		return strings.TrimSuffix(path, match[0]) + match[2]
	}
	return path
}

// Downloaded is the happening of a file with some content.
func Downloaded(name, content string) Happening {
	sum := sha256.Sum256([]byte(content))
	// The content tells whether it is the same file.
	return Happening{Property: Download, Kind: fmt.Sprintf("%s with the sum %x", withoutHash(name, true), sum[:4])}
}

// place writes an address relative to the app's, if it is at the app's origin.
func (h home) place(address string) string {
	if strings.HasPrefix(address, "android:") {
		// Two builds may be two packages, so only the activity's own name counts.
		_, activity, _ := strings.Cut(address, "/")
		return activity[strings.LastIndex(activity, ".")+1:]
	}
	parsed, err := url.Parse(address)
	switch {
	case err != nil || h.app == nil:
		return h.text(address)
	case parsed.Scheme == "blob" || parsed.Scheme == "data" || parsed.Scheme == "javascript":
		return parsed.Scheme + ":"
	case parsed.Port() != h.app.Port() || parsed.Hostname() != h.app.Hostname() && parsed.Hostname()+h.app.Hostname() != "localhost127.0.0.1":
		return h.text(address)
	}
	path := withoutHash(parsed.Path, false)
	if inner, isInside := strings.CutPrefix(path, h.folder); path == h.app.Path {
		path = "./"
	} else if isInside {
		path = "./" + strings.TrimSuffix(strings.TrimPrefix(inner, "/"), "index.html")
	}
	if parsed.RawQuery != "" {
		path += "?" + parsed.RawQuery
	}
	if parsed.Fragment != "" {
		path += "#" + parsed.Fragment
	}
	return h.mask(path)
}

// target is place for a link. One to an id on the same page, or to nowhere, has none.
func (h home) target(page, reference string) string {
	reference = strings.TrimSpace(reference)
	if reference == "" || strings.HasPrefix(reference, "javascript:") || reference[0] == '#' && !strings.ContainsAny(reference, "/=") {
		return ""
	}
	base, err := url.Parse(page)
	if err == nil {
		base, err = base.Parse(reference)
	}
	if err != nil {
		return h.text(reference)
	}
	return h.place(base.String())
}

// withoutOwnQuery drops from a place the parameters by which the two apps' addresses differ, and writes the others as they read.
func withoutOwnQuery(place string, own, other home) string {
	rest, fragment, hasFragment := strings.Cut(place, "#")
	path, query, _ := strings.Cut(rest, "?")
	var kept []string
	for pair := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(pair, "=")
		if pair == "" || own.app != nil && other.app != nil && !slices.Equal(own.app.Query()[name], other.app.Query()[name]) {
			continue
		}
		if plain, err := url.QueryUnescape(pair); err == nil {
			pair = own.text(plain)
		}
		// A parameter may say where to go back to.
		if _, value, _ := strings.Cut(pair, "="); own.app != nil && strings.HasPrefix(value, "/") {
			pair = name + "=" + withoutOwnQuery(own.place(own.app.Scheme+"://"+own.app.Host+value), own, other)
		}
		kept = append(kept, strings.TrimSuffix(pair, "="))
	}
	if kept != nil {
		path += "?" + strings.Join(kept, "&")
	}
	if hasFragment {
		path += "#" + own.text(fragment)
	}
	return path
}

// absolute undoes place, for two builds in different folders that lead to the same path.
func (h home) absolute(place string) string {
	rest, isInside := strings.CutPrefix(place, "./")
	switch {
	case !isInside || h.app == nil:
		return place
	case rest == "" || rest[0] == '?' || rest[0] == '#':
		return h.app.Path + rest
	}
	return h.folder + rest
}
