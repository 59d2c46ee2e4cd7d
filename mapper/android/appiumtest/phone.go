package appiumtest

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// phone is what a session drives.
type phone struct {
	Options
	settings map[string]any
	udid     string
	// held is how the phone is turned, which the screen in front may not follow.
	held               string
	logEnded           bool
	stopped            time.Time
	clears             *int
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

func newPhone(options Options, capabilities map[string]any, clears *int) *phone {
	p := &phone{Options: options, held: "PORTRAIT", count: 41, clears: clears, settings: map[string]any{}}
	grouped, _ := capabilities["appium:settings"].(map[string]any)
	maps.Copy(p.settings, grouped)
	for name, value := range capabilities {
		if setting, isSetting := strings.CutPrefix(name, "appium:settings["); isSetting {
			p.settings[strings.TrimSuffix(setting, "]")] = value
		}
	}
	if capabilities["appium:appPackage"] != nil && capabilities["appium:noReset"] != true {
		p.clear()
	}
	p.Keyboard = p.Keyboard || p.StuckKeyboard || capabilities["appium:hideKeyboard"] != true
	if capabilities["appium:clearDeviceLogsOnStart"] != true {
		p.logException(Package, "from yesterday")
	}
	return p
}

// movedRoutes say of each whether it is the older one.
var movedRoutes = map[string]bool{
	"POST se/log": false, "GET appium/device/orientation": false, "POST appium/device/orientation": false,
	"POST log": true, "GET orientation": true, "POST orientation": true,
}

func (p *phone) serve(route string, body []byte) (any, error) {
	if p.unplugged {
		return nil, failure("'" + route + "' cannot be proxied to UiAutomator2 server because the instrumentation process is not running (probably crashed)")
	}
	if isOlder, hasMoved := movedRoutes[route]; hasMoved && isOlder != p.OldRoutes {
		return nil, &refusal{http.StatusNotFound, "unknown command", "The requested resource could not be found"}
	}
	if !strings.HasSuffix(route, "log") {
		p.write(900, "I", "appium", "channel read: "+route, "payload: "+string(body))
	}
	switch route {
	case "GET source":
		return p.source(), nil
	case "GET screenshot":
		return p.screenshot()
	case "GET orientation", "GET appium/device/orientation":
		return p.orientation(), nil
	case "POST back":
		p.send((*app).back)
		return nil, decode(body, &struct{}{})
	case "POST orientation", "POST appium/device/orientation":
		return nil, p.turn(body)
	case "POST actions":
		return nil, p.act(body)
	case "POST execute/sync":
		return p.execute(body)
	case "POST se/log", "POST log":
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
	if asked.Orientation == p.orientation() {
		return nil
	}
	p.held = asked.Orientation
	if asked.Orientation != p.orientation() {
		return &refusal{http.StatusBadRequest, "invalid element state", "Screen rotation cannot be changed after 2000ms. Is it locked programmatically?"}
	}
	return nil
}

// orientation is that of the screen. The launcher stays upright, and so does the app on one side of its checkbox.
func (p *phone) orientation() string {
	if p.app == nil || p.app.left || p.app.agreed != p.Locked {
		return "PORTRAIT"
	}
	return p.held
}

func (p *phone) stop() {
	p.app, p.inputs, p.keyboardShown, p.stopped = nil, nil, false, time.Now()
}

func (p *phone) clear() {
	p.stop()
	p.count, p.granted = 0, false
	*p.clears++
}

func (p *phone) notify(sender, class, text string) {
	p.toast, p.toastReads = text, 30
	if !p.Debug {
		return
	}
	p.write(900, "D", "appium", fmt.Sprintf("Catch toast message: EventType: TYPE_NOTIFICATION_STATE_CHANGED; EventTime: 7; PackageName: %s; Action: 0 "+
		"[ ClassName: %s; Text: [%s]; ContentDescription: null; ItemCount: -1 ]; recordCount: 0", sender, class, text))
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
		p.clear()
	case "terminateApp":
		p.stop()
	case "changePermissions":
		p.granted = arguments["permissions"] == "all" && arguments["action"] == "grant"
	case "activateApp":
		p.launch(Package + "/.MainActivity")
	case "startActivity":
		return p.startActivity(fmt.Sprint(arguments["component"])), nil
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
		p.keyboardShown = p.StuckKeyboard
		if p.keyboardShown {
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

// startActivity takes a word of the phone's shell, and returns the shell's output.
func (p *phone) startActivity(word string) string {
	component, isQuoted := strings.CutPrefix(word, "'")
	component = strings.TrimSuffix(component, "'")
	if !isQuoted {
		component, _, _ = strings.Cut(component, "$")
	}
	class := strings.Replace(component, "/.", "/"+Package+".", 1)
	if !slices.Contains([]string{".MainActivity", ".ui.Second", ".ui.Second$Inner"}, strings.TrimPrefix(class, Package+"/"+Package)) {
		return "Error type 3\nError: Activity class {" + component + "} does not exist."
	}
	p.launch(component)
	return "Starting: Intent { cmp=" + component + " }"
}

func (p *phone) launch(component string) {
	p.write(600, "I", "ActivityManager", "Start proc 4019:"+Package+"/u0a196 for top-activity {"+component+"}")
	if p.Android14 && time.Since(p.stopped) < time.Second {
		p.write(600, "I", "ActivityManager", "Killing 4019:"+Package+"/u0a196 (adj -10000): remove task")
		return
	}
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
	const keptLines = 10_000
	p.log = p.log[max(len(p.log)-keptLines, 0):]
	for len(p.log) > 0 && !p.logEnded {
		line := p.log[0]
		p.log, entries = p.log[1:], append(entries, map[string]any{"timestamp": 1, "level": "ALL", "message": line})
		if p.app == nil && len(entries) >= 4 && (strings.Contains(line, " E ") || strings.Contains(line, " F ")) {
			break
		}
	}
	return entries, nil
}
