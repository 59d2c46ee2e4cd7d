package spec

import (
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// reset is a reset line. Its kind is the word after the keyword.
type reset struct {
	kind string
	at   fragment
	// value is nil for a restart. request is what follows "with", or nil.
	value, request *expression
}

func (l *loader) parseReset(rest fragment) {
	kind, value := rest.name()
	if rest.text == "restart" {
		l.spec.resets = append(l.spec.resets, &reset{kind: kind.text, at: rest})
		return
	}
	if kind.text != "url" && kind.text != "command" && kind.text != "restore" {
		l.fail(rest, `expected: reset url "/reset", reset command "make clean-database", reset restore "data.db", or reset restart`)
		return
	}
	parsed := &reset{kind: kind.text, at: value}
	if address, request, found := value.cut("with"); found && kind.text == "url" && !strings.HasPrefix(request.text, "(") {
		value, parsed.request = address, l.expression(request)
	}
	if parsed.value = l.expression(value); parsed.value != nil {
		l.spec.resets = append(l.spec.resets, parsed)
	}
}

var requestFields = map[string]*valueType{"method": textType, "headers": mapOf(textType), "body": anyType}

func (a *analyzer) reset(line *reset) {
	switch line.kind {
	case "command":
		a.command(line.value)
	case "restore":
		a.want(line.value, nil, "the name of a file or a folder must be a string", kindText)
	default:
		a.want(line.value, nil, "a URL must be a string", kindText)
		a.wantFields(line.request, "with", requestFields)
	}
}

// wantFields checks a record that may have some of the fields, and no others.
func (a *analyzer) wantFields(e *expression, what string, fields map[string]*valueType) {
	names := sortedKeys(fields)
	given := a.want(e, nil, what+" needs a record with some of "+strings.Join(names, ", "), kindRecord)
	for _, name := range given.fieldNames() {
		if wanted := fields[name]; wanted == nil {
			a.report(e.source, "%s has no field %s%s", what, name, nearestOrAll(name, names, "it has"))
		} else if !wanted.accepts(given.fields[name]) {
			a.report(e.source, "the field %s holds %s, not %s", name, article(wanted), article(given.fields[name]))
		}
	}
}

// Reset is one way to clear the state that a server keeps. It has a URL, a Command or something to Restore, or is a Restart.
type Reset struct {
	URL, Method string
	Message
	// Command is a program and its arguments, to be run in Folder with no shell.
	Command []string
	// Restore is the path of a file or a folder, as it was written.
	Restore string
	Restart bool
	Folder  string
	Place   Place
}

// IsBackends reports whether it is about the files or the servers that guispec itself looks after.
func (r Reset) IsBackends() bool { return r.Restore != "" || r.Restart }

// Rewritten returns it with each text that may hold a placeholder replaced.
func (r Reset) Rewritten(replace func(string) string) Reset {
	r.URL, r.Body, r.Headers = replace(r.URL), []byte(replace(string(r.Body))), maps.Clone(r.Headers)
	for name, value := range r.Headers {
		r.Headers[name] = replace(value)
	}
	if r.Command != nil {
		r.Command = mapped(r.Command, replace)
	}
	return r
}

// Message is what a request or a reply carries.
type Message struct {
	Headers map[string]string
	Body    []byte
}

// Resets evaluates the reset lines.
func (m *Model) Resets() ([]Reset, error) {
	var resets []Reset
	for _, line := range m.spec.resets {
		source := line.at
		reset := Reset{Restart: line.kind == "restart", Folder: source.resolvePath("."), Place: source.place()}
		if reset.Restart {
			resets = append(resets, reset)
			continue
		}
		value, err := m.setting(line.value)
		if err != nil {
			return nil, err
		}
		switch line.kind {
		case "command":
			reset.Command, err = wordsOf(value, source)
		case "restore":
			reset.Restore = toText(value)
		default:
			reset.URL = toText(value)
			reset.Method, reset.Message, err = m.request(line.request)
		}
		if err != nil {
			return nil, err
		}
		if m.spec.preparations != nil {
			if err := m.spec.checkPlaceholders(append([]string{reset.URL, reset.Restore}, reset.Command...), source); err != nil {
				return nil, err
			}
		}
		if reset.URL+reset.Restore == "" && len(reset.Command) == 0 {
			return nil, source.problem("this reset is empty")
		}
		resets = append(resets, reset)
	}
	return resets, nil
}

var httpToken = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")

func (m *Model) request(e *expression) (string, Message, error) {
	if e == nil {
		return http.MethodPost, Message{}, nil
	}
	fields, sent, err := m.message(e)
	if err != nil || fields["method"] == nil {
		return http.MethodPost, sent, err
	}
	method := strings.ToUpper(toText(fields["method"]))
	if !httpToken.MatchString(method) {
		return "", sent, e.source.problem("%q is not a method, such as POST or DELETE", method)
	}
	return method, sent, nil
}

// message evaluates a record, and reads its headers and its body. A body that is not a string is JSON.
func (m *Model) message(e *expression) (map[string]any, Message, error) {
	value, err := m.setting(e)
	if err != nil {
		return nil, Message{}, err
	}
	fields, _ := asRecord(value)
	made := Message{Headers: map[string]string{}}
	headers, _ := asRecord(fields["headers"])
	for _, name := range sortedKeys(headers) {
		if !httpToken.MatchString(name) || strings.ContainsAny(toText(headers[name]), "\r\n\x00") {
			return nil, made, e.source.problem("%q cannot be sent as a header: its name must be one word, and its value one line", name)
		}
		made.Headers[http.CanonicalHeaderKey(name)] = toText(headers[name])
	}
	switch body := fields["body"].(type) {
	case nil:
	case string:
		made.Body = []byte(body)
	default:
		if made.Body, err = json.Marshal(body); err != nil {
			return nil, made, e.source.problem("the body cannot be written as JSON: %s", err)
		}
	}
	if json.Valid(made.Body) {
		made.defaultType("application/json")
	}
	return fields, made, nil
}

func (m Message) defaultType(mediaType string) {
	if m.Headers["Content-Type"] == "" {
		m.Headers["Content-Type"] = mediaType
	}
}

// Restores reports whether some reset line puts files back or restarts the servers.
func (s *Spec) Restores() bool {
	return slices.ContainsFunc(s.resets, func(line *reset) bool { return line.kind == "restore" || line.kind == "restart" })
}

// HasResets reports whether there is any reset line.
func (s *Spec) HasResets() bool { return len(s.resets) > 0 }
