package export

import (
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// first returns the model before the app has started.
func (w *writer) first() moment {
	now := moment{variables: map[string]term{}}
	for _, variable := range w.outline.Initial {
		if s := (scope{writer: w, now: now}); !variable.NeedsApp {
			now.variables[variable.Name] = s.certain(s.translate(variable.Value))
		}
	}
	return now
}

// begin writes the lines that start a string, and returns the model's first state.
func (w *writer) begin() (lines []string, now moment) {
	s := scope{writer: w, now: w.first()}
	s.other = s.now
	lines = slices.Concat([]string{"await start(settings);"}, s.apps(), s.resets(), []string{"await map(session.apps, load);"}, s.inputs(w.outline.Setup, false))
	if ready := s.ready(); w.Spec.SetupOnce {
		lines = append(lines, block("const ready = async () => {", ready, "};"),
			comment("An app that forgets its setup when it is loaded anew starts over, and stays where the setup ends."),
			block("if (loadsAnew && !(await loadAnew(ready))) {", []string{"await finish();", "return begin(browser, model, false);"}, "}"),
			"await holds(ready, session.settings.startup);")
	} else if ready != nil {
		lines = append(lines, block("await holds(async () => {", ready, "}, session.settings.startup);"))
	}
	if len(w.outline.Screens) > 0 {
		s.now.entered = w.keep(&lines, "screens", term{code: "await eventually(() => firstScreen(screens))"})
		s.now.screen = term{code: s.now.entered.code + ".at(-1)"}
	}
	for _, variable := range w.outline.Initial {
		if variable.NeedsApp && !w.outline.IsBare {
			s.now.variables[variable.Name] = w.keep(&lines, variable.Name, s.translate(variable.Value))
		}
	}
	held := each(w.outline.Predicted, func(p spec.PropertyOutline) string { return propertyCall("posted", w.subjectOf(p.Widget), p) + ";" })
	return append(lines, verification(append(held, w.standing(s.now)...), nil)), s.now
}

// ready returns the assertions that every app has started.
func (s scope) ready() (lines []string) {
	if s.outline.Ready != nil {
		return s.assertion("ready "+s.outline.Ready.Text, s.outline.Ready)
	}
	for _, app := range s.Apps {
		elsewhere := func(declared *spec.WidgetOutline) bool { return declared.App != app.Name && len(s.Apps) > 1 }
		signs := each(slices.DeleteFunc(slices.Clone(s.outline.Screens), elsewhere), func(screen *spec.WidgetOutline) string { return field("screens", screen.Name) })
		if signs == nil {
			signs = each(slices.DeleteFunc(slices.Clone(s.outline.Awaited), elsewhere), s.sign)
		}
		if signs == nil {
			signs = []string{anyOf(anyContent, app.Name)}
		}
		lines = append(lines, truth("the app shows one of its widgets", term{code: call("await any", array(slices.Compact(signs)), "shows")})...)
	}
	return lines
}

const anyContent = `locator("body *"), getByText(/./)`

func anyOf(selectors, app string) string {
	return call("list", `"anything"`, "["+selectors+"]", "{}", quote(app))
}

// sign returns a widget whose showing says that its app has started. For one with parameters, any of its role does.
func (w *writer) sign(declared *spec.WidgetOutline) string {
	word := declared.Selector.Alternatives()[0].Word
	switch _, isRole := snapshot.Role(word); {
	case obstacle(declared.Selector) != "" || declared.Parameters != nil && !isRole:
		return anyOf(anyContent, declared.App)
	case declared.Parameters != nil:
		return anyOf(call("getByRole", quote(word)), declared.App)
	}
	return w.use(declared)
}

var notInVariable = regexp.MustCompile(`[^A-Z0-9]+`)

// variable returns the name of an environment variable for some words.
func variable(words ...string) string {
	return strings.Trim(notInVariable.ReplaceAllString(strings.ToUpper(strings.Join(words, "_")), "_"), "_")
}

const addressVariable = "APP_URL"

// apps writes the lines that start the servers, and open a context for each app.
func (s scope) apps() (lines []string) {
	var servers []string
	for _, line := range s.outline.Preparations {
		fields := []string{line.Kind + ": " + s.translate(line.Value).code, "folder: " + quote(s.path(line.Value.Folder))}
		if line.Name != "" {
			fields = append(fields, "name: "+quote(line.Name))
		}
		servers = append(servers, object(fields)+",")
	}
	if s.IsServedElsewhere {
		servers = nil
	}
	for index, app := range s.Apps {
		address := known(withoutPassword(app.Address))
		if !app.IsGiven && index < len(s.outline.Apps) {
			if written := s.translate(s.outline.Apps[index]); !written.isKnown {
				address = written
			}
		}
		if index == 0 && servers != nil {
			start := block("await startServers([", servers, "], "+address.code+")")
			if s.Spec.Serves() {
				start = "process.env." + addressVariable + " || " + start
			}
			lines = append(lines, "const server = "+start+";")
		}
		switch {
		case app.IsServed && s.Spec.Serves():
			address.code = call("onServer", "server", address.code)
		case app.IsServed:
			address.code = call("await addressOf", quote(s.path(app.Folder)), call("filled", address.code))
		case app.Address == "":
			address.code = call("env", quote(addressVariable))
		case !address.isKnown || !strings.HasPrefix(app.Address, "http://") && !strings.HasPrefix(app.Address, "https://"):
			address.code = call("await addressOf", quote(s.path(app.Folder)), address.code)
		}
		var overrides string
		if len(s.Apps) > 1 {
			s.variables = append(s.variables, variable(addressVariable, app.Name))
			overrides = "process.env." + variable(addressVariable, app.Name) + " || "
		}
		if app.Address == s.Apps[0].Address {
			overrides += "process.env." + addressVariable + " || "
		}
		arguments := append([]string{"browser", quote(app.Name), overrides + address.code}, s.login(app)...)
		lines = append(lines, call("await openApp", arguments...)+";")
	}
	if len(s.outline.Stubs)+len(s.Options.Origins) > 0 {
		lines = append(lines, "await map(session.apps, routeRequests);")
	}
	if len(s.Options.Headers) > 0 {
		lines = append(lines, "await sendHeaders(browser);")
	}
	return lines
}

func userOf(app App) *url.Userinfo {
	if address, err := url.Parse(app.Address); err == nil {
		return address.User
	}
	return nil
}

// login returns the argument for the user in an app's address, if there is one.
func (w *writer) login(app App) []string {
	user, password := userOf(app), "APP_PASSWORD"
	if user == nil {
		return nil
	}
	if user.String() != userOf(w.Apps[0]).String() {
		password = variable(password, app.Name)
	}
	return []string{object([]string{"username: " + quote(user.Username()), "password: " + call("secret", quote(password))})}
}

func withoutPassword(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		parsed.User = nil
		return parsed.String()
	}
	return address
}

// spread writes a line's record with some more fields.
func (s scope) spread(line spec.LineOutline, fields ...string) string {
	if line.Record != nil {
		fields = append(fields, "..."+s.translate(line.Record).code)
	}
	return object(fields)
}

// resets writes the lines in their order. All restoring happens at the restart, or else at the first restore.
// Each test has new servers and files, so that has work to do only below a command or a request.
func (s scope) resets() (lines []string) {
	var paths []string
	turn, restarts := -1, false
	for _, line := range s.outline.Resets {
		if line.Kind == "restart" {
			if !restarts {
				turn, restarts = len(lines), true
			}
			continue
		}
		value := s.translate(line.Value)
		switch path := fmt.Sprint(value.constant); {
		case line.Kind == "command":
			lines = append(lines, call("await run", value.code, quote(s.path(line.Value.Folder)))+";")
		case line.Kind == "url":
			lines = append(lines, call("await sendReset", "session.apps[0]", s.spread(line, "url: "+value.code))+";")
		case !value.isKnown || filepath.IsAbs(path) || strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../"):
			s.refuse(line.Value.Place, "the test starts each string in a new scratch folder, and puts no file outside that back; keep the data in {scratch}, or use reset command")
		default:
			paths = append(paths, value.code)
			if turn < 0 {
				turn = len(lines)
			}
		}
	}
	if turn <= 0 {
		return lines
	}
	if paths == nil {
		return slices.Insert(lines, turn, "await restartServers();")
	}
	restore := "await restoreFiles(saved);"
	if restarts {
		restore = "await restartServers(saved);"
	}
	return slices.Concat([]string{"const saved = " + call("filesAt", array(paths)) + ";"}, lines[:turn], []string{restore}, lines[turn:])
}

// settings writes the fields of the record that the helpers read.
func (w *writer) settings() []string {
	s, options := scope{writer: w, now: w.first()}, w.Options
	screen, _ := options.Screen() // The settings have checked it.
	context := []string{fmt.Sprintf("viewport: { width: %d, height: %d }", screen.Width, screen.Height)}
	if options.Device != "" {
		context = append(context, "userAgent: "+quote(screen.UserAgent), fmt.Sprint("deviceScaleFactor: ", screen.Scale), fmt.Sprint("isMobile: ", screen.Mobile), fmt.Sprint("hasTouch: ", screen.Touch))
	}
	if options.Locale != "" {
		context = append(context, "locale: "+s.option("locale", quote(options.Locale)))
	}
	if options.Timezone != "" {
		context = append(context, "timezoneId: "+s.option("timezone", quote(options.Timezone)))
	}
	if options.Insecure {
		context = append(context, "ignoreHTTPSErrors: true")
	}
	if len(w.outline.Stubs)+len(options.Origins) > 0 {
		// A service worker's requests would get past the routes.
		context = append(context, `serviceWorkers: "block"`)
	}
	fields := []string{"context: " + object(context), fmt.Sprint("timeout: ", w.Timeout.Milliseconds()), fmt.Sprint("startup: ", options.Startup.Milliseconds())}
	add := func(name string, isNeeded bool, code func() string) {
		if isNeeded {
			fields = append(fields, name+": "+code())
		}
	}
	headers, cookies := map[string]string{}, map[string]string{}
	for name, values := range options.Headers {
		headers[name] = strings.Join(values, ", ")
	}
	for _, cookie := range options.Cookies {
		cookies[cookie.Name] = cookie.Value
	}
	add("headers", len(headers) > 0, func() string { return s.option("headers", w.credentials("headers", "HEADER", headers)) })
	add("cookies", len(cookies) > 0, func() string { return s.option("cookies", w.credentials("cookies", "COOKIE", cookies)) })
	add("origins", len(options.Origins) > 0, func() string { return s.option("origins", array(each(options.Origins, quote))) })
	add("storageState", options.StorageState != "", func() string {
		w.variables = append(w.variables, "STORAGE_STATE")
		return "(url) => " + call("storageStateFor", "url", "process.env.STORAGE_STATE || "+quote(w.path(options.StorageState)))
	})
	add("ignore", len(w.outline.Ignored) > 0, func() string {
		return array(each(w.outline.Ignored, func(ignored *regexp.Regexp) string { return w.regexp(spec.Place{}, ignored.String()) }))
	})
	add("stubs", len(w.outline.Stubs) > 0, func() string {
		return block("[", each(w.outline.Stubs, func(line spec.LineOutline) string {
			return s.spread(line, "pattern: "+s.translate(line.Value).code, "folder: "+quote(w.path(line.Record.Folder))) + ","
		}), "]")
	})
	add("skipsTime", w.skipsTime, func() string { return "true" })
	add("isRaw", w.outline.IsBare, func() string { return "true" })
	return each(fields, func(field string) string { return field + "," })
}

// option returns the spec's own expression for an option that reads the environment, and otherwise the code for its value.
func (s scope) option(name, value string) string {
	if written := s.outline.Options[name]; written != nil && !s.IsFlag(name) {
		if made := s.translate(written); !made.isKnown {
			return made.code
		}
	}
	return value
}

// credentials writes headers or cookies, with an environment variable for each value that may be a secret.
func (w *writer) credentials(option, prefix string, values map[string]string) string {
	return object(each(slices.Sorted(maps.Keys(values)), func(name string) string {
		if w.mask(values[name]) != values[name] && (w.IsFlag(option) || mapper.IsCredential(name)) {
			return key(name) + ": " + call("secret", quote(variable(prefix, name)))
		}
		return key(name) + ": " + quote(values[name])
	}))
}
