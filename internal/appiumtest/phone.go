package appiumtest

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// phone is what a session drives.
type phone struct {
	Options
	allWindows         bool
	udid, orientation  string
	unplugged, granted bool
	keyboardShown      bool

	// app is nil while it does not run, and count is its stored data.
	app   *app
	count int
	// inputs reach the app only after the next two sources, since the driver does not wait for them.
	inputs []func()
	reads  int
	// toast stays in the source for toastReads more reads, whatever becomes of the app.
	toast      string
	toastReads int
	log        []string
}

func newPhone(options Options, capabilities map[string]any) *phone {
	p := &phone{Options: options, orientation: "PORTRAIT", count: 41, allWindows: capabilities["appium:settings[enableMultiWindows]"] == true}
	p.Keyboard = p.Keyboard || p.StuckKeyboard || capabilities["appium:hideKeyboard"] != true
	if capabilities["appium:clearDeviceLogsOnStart"] != true {
		p.logException(Package, "from yesterday")
	}
	return p
}

func (p *phone) serve(route string, body []byte) (any, error) {
	if p.unplugged {
		return nil, failure("'" + route + "' cannot be proxied to UiAutomator2 server because the instrumentation process is not running (probably crashed)")
	}
	switch route {
	case "GET source":
		return p.source(), nil
	case "GET screenshot":
		return p.screenshot()
	case "GET orientation":
		return p.orientation, nil
	case "POST back":
		p.send((*app).back)
		return nil, decode(body, &struct{}{})
	case "POST orientation":
		return nil, p.turn(body)
	case "POST actions":
		return nil, p.act(body)
	case "POST execute/sync":
		return p.execute(body)
	case "POST se/log", "POST log":
		if p.OldLog != (route == "POST log") {
			return nil, &refusal{http.StatusNotFound, "unknown command", "The requested resource could not be found"}
		}
		return p.readLog(body)
	}
	return nil, errors.New("there is no such route")
}

// send queues an input for the app, if it is in front by then.
func (p *phone) send(input func(*app)) {
	p.reads = 0
	p.inputs = append(p.inputs, func() {
		if p.app != nil && !p.app.left {
			input(p.app)
		}
	})
}

func (p *phone) turn(body []byte) error {
	var asked struct{ Orientation string }
	if err := decode(body, &asked); err != nil || asked.Orientation != "PORTRAIT" && asked.Orientation != "LANDSCAPE" {
		return errors.Join(err, errors.New("the orientation must be PORTRAIT or LANDSCAPE"))
	}
	if p.app != nil && p.app.agreed {
		return &refusal{http.StatusBadRequest, "invalid element state", "Screen rotation cannot be changed after 2000ms. Is it locked programmatically?"}
	}
	p.orientation = asked.Orientation
	return nil
}

// parameters lists those of each execute method. A question mark ends an optional one.
var parameters = map[string]string{
	"isAppInstalled": "appId user?", "clearApp": "appId", "activateApp": "appId", "terminateApp": "appId timeout?", "queryAppState": "appId",
	"startActivity": "component? intent? wait? stop?", "changePermissions": "permissions appPackage? action? target?",
	"getCurrentActivity": "", "isKeyboardShown": "", "hideKeyboard": "", "pressKey": "keycode metastate? flags?", "type": "text",
}

func (p *phone) execute(body []byte) (any, error) {
	var asked struct {
		Script string
		Args   []map[string]any
	}
	if err := decode(body, &asked); err != nil {
		return nil, err
	}
	method, isMobile := strings.CutPrefix(asked.Script, "mobile: ")
	names, known := parameters[method]
	if !isMobile || !known || asked.Args == nil || len(asked.Args) > 1 {
		return nil, errors.New("there is no such execute method, or it does not get a list of at most one object")
	}
	arguments := append(asked.Args, nil)[0]
	for name := range arguments {
		if !slices.Contains(strings.Fields(strings.ReplaceAll(names, "?", "")), name) {
			return nil, fmt.Errorf("%s has no parameter %s", method, name)
		}
	}
	for name := range strings.FieldsSeq(names) {
		if !strings.HasSuffix(name, "?") && arguments[name] == nil {
			return nil, fmt.Errorf("%s needs %s", method, name)
		}
	}
	if id, named := arguments["appId"]; named && id != Package {
		return false, nil
	}
	return p.mobile(method, arguments)
}

func (p *phone) mobile(method string, arguments map[string]any) (any, error) {
	switch method {
	case "isAppInstalled":
		return true, nil
	case "clearApp":
		p.app, p.count, p.granted, p.inputs, p.keyboardShown = nil, 0, false, nil, false
	case "terminateApp":
		p.app = nil
	case "changePermissions":
		p.granted = arguments["permissions"] == "all" && arguments["action"] == "grant"
	case "activateApp":
		p.launch(Package + "/.MainActivity")
	case "startActivity":
		p.launch(fmt.Sprint(arguments["component"]))
	case "queryAppState":
		return p.appState(), nil
	case "getCurrentActivity":
		if p.appState() != 4 {
			return nil, nil
		}
		return p.app.activity, nil
	case "isKeyboardShown":
		return p.keyboardShown, nil
	case "hideKeyboard":
		if p.keyboardShown = p.StuckKeyboard; p.keyboardShown {
			return nil, failure("The software keyboard cannot be hidden")
		}
	case "pressKey":
		code, _ := arguments["keycode"].(float64)
		state, _ := arguments["metastate"].(float64)
		if code < 1 {
			return nil, errors.New("keycode must be a key's number")
		}
		p.send(func(a *app) { a.key(int(code), int(state)) })
	case "type":
		p.send(func(a *app) { a.write(fmt.Sprint(arguments["text"])) })
	}
	return nil, nil
}

func (p *phone) launch(component string) {
	if p.DiesAtStart {
		p.logException(Package, "dead on arrival")
		return
	}
	p.app = &app{phone: p, activity: strings.TrimPrefix(component, Package+"/"), splash: 3, colour: colours[0]}
	p.logException("org.example.fixture2", "someone else's")
}

func (p *phone) appState() int {
	switch {
	case p.app == nil:
		return 1
	case p.app.left:
		return 3
	}
	return 4
}

func (p *phone) write(pid int, level, tag string, messages ...string) {
	for _, message := range messages {
		p.log = append(p.log, fmt.Sprintf("03-14 09:26:53.589 %5d %5d %s %-8s: %s", pid, pid, level, tag, message))
	}
}

func (p *phone) logException(process, message string) {
	p.write(4000+len(process), "E", "AndroidRuntime", "FATAL EXCEPTION: main", "Process: "+process+", PID: 4019",
		"java.lang.RuntimeException: could not run the listener", "\tat android.view.View.performClick(View.java:7448)",
		"Caused by: java.lang.IllegalStateException: "+message, "\tat "+Package+".MainActivity.onBreak(MainActivity.kt:52)", "\t... 9 more")
}

// readLog hands a crash of the app over in pieces.
func (p *phone) readLog(body []byte) (any, error) {
	var asked struct{ Type string }
	if err := decode(body, &asked); err != nil || asked.Type != "logcat" {
		return nil, errors.Join(err, errors.New("the type must be logcat"))
	}
	if p.NoLog {
		return nil, failure("Cannot get logcat logs since logcat hasn't started")
	}
	entries := []map[string]any{}
	for len(p.log) > 0 {
		line := p.log[0]
		p.log, entries = p.log[1:], append(entries, map[string]any{"timestamp": 1, "level": "ALL", "message": line})
		if p.app == nil && len(entries) == 4 {
			break
		}
	}
	return entries, nil
}
