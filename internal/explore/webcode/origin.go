package webcode

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-sourcemap/sourcemap"

	"github.com/guispec/guispec/mapper"
)

// source is a file that people write: a script, a page, or one that a source map names.
type source struct {
	name      string
	isLibrary bool
	// lines are those that a source map holds of it.
	lines []string
}

// spot is where a function or a statement starts.
type spot struct {
	source *source
	// line counts from 1. text is that line, or the script's where a source map has no text, and column is a place in it, in UTF-16 code units.
	line, column int
	text         string
}

var libraryPattern = regexp.MustCompile(`(?i)(^|/)(node_modules|bower_components|jspm_packages|vendors?|third[-_]?party|\.vite/deps)/|^webpack/|` +
	`(^|/)(jquery|react|react-dom|preact|vue|vue-router|vuex|angular|lodash|underscore|backbone|bootstrap|popper|require|moment|d3|htmx|alpine|` +
	`knockout|ember|handlebars|mithril|axios|zone|polyfills?|modernizr|(chunk-)?vendors?)([-.~][^/]*)?\.m?js$`)

// origins tells the source of each place in one script.
type origins struct {
	script *mapper.Script
	lines  []string
	whole  *source
	// mapped is nil if the script has no source map.
	mapped  *sourcemap.Consumer
	ignored []string
	meter   *Meter
}

// originsOf reads a script's source map. The page's own folder says nothing of what is a library, though it may lie in node_modules.
func (m *Meter) originsOf(script *mapper.Script, page string) *origins {
	o := &origins{script: script, lines: strings.Split(script.Text, "\n"), meter: m}
	address, err := url.Parse(script.URL)
	home, _ := url.Parse(page)
	switch {
	case err != nil || address.Host == "" || home == nil:
		o.whole = m.source(script.URL, script.URL, false)
	case !m.Owns(script.URL):
		o.whole = m.source(address.Host+address.Path, "", true)
	default:
		name, folder := strings.TrimPrefix(address.Path, "/"), strings.TrimPrefix(home.Path, "/")
		if name == "" || strings.HasSuffix(name, "/") {
			name += "index.html"
		}
		for folder != "" && (!strings.HasPrefix(name, folder) || !strings.HasSuffix(folder, "/")) {
			folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
		}
		o.whole = m.source(name, strings.TrimPrefix(name, folder), false)
	}
	if len(script.SourceMap) == 0 || !m.Owns(script.URL) {
		return o
	}
	var listed struct {
		Sources    []string
		IgnoreList []int
		Former     []int `json:"x_google_ignoreList"`
	}
	if o.mapped, err = sourcemap.Parse(script.SourceMapURL, script.SourceMap); err != nil {
		m.Warn("the source map of " + o.whole.name + " cannot be read, so the script counts as one file: " + err.Error())
	} else if json.Unmarshal(script.SourceMap, &listed) == nil {
		for _, index := range slices.Concat(listed.IgnoreList, listed.Former) {
			if index >= 0 && index < len(listed.Sources) {
				o.ignored = append(o.ignored, sourceName(listed.Sources[index]))
			}
		}
	}
	return o
}

// source returns the file of that name. The part of the name that tells is matched against the patterns of libraries.
func (m *Meter) source(name, telling string, isLibrary bool) *source {
	if m.sources[name] == nil {
		isLibrary = isLibrary || libraryPattern.MatchString(telling) || m.Libraries != nil && m.Libraries.MatchString(name)
		m.sources[name] = &source{name: m.Mask(name), isLibrary: isLibrary}
	}
	return m.sources[name]
}

var bundlerPrefix = regexp.MustCompile(`^[a-z-]+://[^/]*/`)

// sourceName is a path from the root of the site or of the project.
func sourceName(address string) string {
	if unescaped, err := url.PathUnescape(address); err == nil {
		address = unescaped
	}
	address, _, _ = strings.Cut(bundlerPrefix.ReplaceAllString(address, ""), "?")
	return cmp.Or(strings.TrimPrefix(path.Clean("/"+address), "/"), "unnamed")
}

// generated stands for what a bundler adds, which no source has.
var generated = &source{name: "generated code", isLibrary: true}

// at returns the spot of a line and a column of the script's text, which count from 0.
func (o *origins) at(line, column int) spot {
	found := spot{o.whole, o.script.Line + line + 1, column, o.lines[line]}
	if o.mapped == nil {
		return found
	}
	address, _, line, column, isMapped := o.mapped.Source(line+1, column)
	if !isMapped || address == "" {
		return spot{source: generated}
	}
	if o.meter.mappedSources[address] == nil {
		name := sourceName(address)
		isIgnored := slices.ContainsFunc(o.ignored, func(ignored string) bool { return strings.HasSuffix("/"+name, "/"+ignored) })
		own := o.meter.source(name, name, isIgnored || o.whole.isLibrary)
		if content := o.mapped.SourceContent(address); content != "" && !own.isLibrary {
			own.lines = strings.Split(content, "\n")
		}
		o.meter.mappedSources[address] = own
	}
	found.source, found.line = o.meter.mappedSources[address], line
	if line >= 1 && line <= len(found.source.lines) {
		found.column, found.text = column, found.source.lines[line-1]
	}
	return found
}
