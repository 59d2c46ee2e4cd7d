// Package appiumtest is an Appium server for tests, with one phone and one app on it. It
// takes only requests that the UiAutomator2 driver documents, and fails the test on any other.
package appiumtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Package is the app on the phone. app.go says what it shows.
const Package = "org.example.fixture"

// Options make a server differ from the usual one.
type Options struct {
	// Faulty makes the app's count skip 3.
	Faulty bool
	// Keyboard shows a soft keyboard whatever the session asks for, and StuckKeyboard one that cannot be hidden.
	Keyboard, StuckKeyboard bool
	// Grid answers as a Selenium Grid does. OldRoutes serves the log and the orientation at their older routes only, and NoLog serves no log.
	Grid, OldRoutes, NoLog bool
	// Phones are the names of those that are connected. The default is one emulator. A session may ask for any other name too.
	Phones []string
	// Android14 kills an app that is launched within a second of being stopped.
	Android14 bool
	// Debug logs the driver's debug lines too, as a phone does once log.tag.appium is set.
	Debug bool
	// Locked keeps the app's first screen upright until its checkbox is ticked.
	Locked bool
	// Asks puts a request for a permission in front of the app until it is granted. DiesAtStart crashes the app as it starts.
	Asks, DiesAtStart bool
	// Refusal, if not empty, is why no session starts.
	Refusal string
}

// Server is a running server.
type Server struct {
	URL string

	options        Options
	report         func(string, ...any)
	mutex          sync.Mutex
	sessions       map[string]*phone
	opened, clears int
	latest         *phone
}

// Start runs a server on loopback. It calls report for each wrong request, and for a session that is open when stop is called.
func Start(options Options, report func(format string, arguments ...any)) (server *Server, stop func()) {
	if options.Phones == nil {
		options.Phones = []string{"emulator-5554"}
	}
	s := &Server{options: options, report: report, sessions: map[string]*phone{}}
	listener := httptest.NewServer(s)
	s.URL = listener.URL
	return s, func() {
		listener.Close()
		if len(s.sessions) > 0 {
			report("%d sessions were left open", len(s.sessions))
		}
	}
}

// EndSessions forgets every session, as a server does after its timeout.
func (s *Server) EndSessions() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	clear(s.sessions)
}

// Unplug makes every command of the latest session fail as it does when the driver's part on the phone has died.
func (s *Server) Unplug() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.latest.unplugged = true
}

// EndLogcat makes the latest session's log stay empty, as it does once adb logcat has ended.
func (s *Server) EndLogcat() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.latest.logEnded = true
}

// Flood writes lines to the log.
func (s *Server) Flood(lines int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.latest.write(700, "D", "chatter", slices.Repeat([]string{"more"}, lines)...)
}

// Notify shows a toast or a notification, by the class of its event, from any package.
func (s *Server) Notify(sender, class, text string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.latest.notify(sender, class, text)
}

// Signal ends the app by a signal that nothing but its parent reports.
func (s *Server) Signal(number int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.latest.app = nil
	s.latest.write(300, "I", "Zygote", fmt.Sprintf("Process 4019 exited due to signal %d (Signal)", number), "Process 5000 exited due to signal 6 (Aborted)")
}

// Clears returns how often the app's data was deleted, on any phone.
func (s *Server) Clears() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.clears
}

// Settings returns those of the latest session.
func (s *Server) Settings() map[string]any {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.latest.settings
}

// Phone describes the phone of the latest session.
func (s *Server) Phone() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return fmt.Sprintf("%s, running: %t", s.latest.held, s.latest.app != nil)
}

// refusal is an error that a real server would give to a right request.
type refusal struct {
	status        int
	code, message string
}

func (r *refusal) Error() string { return r.message }

func failure(message string) error {
	return &refusal{http.StatusInternalServerError, "unknown error", message}
}

func (s *Server) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return // The client has gone.
	}
	value, err := s.serve(request, body)
	response.Header().Set("Content-Type", "application/json; charset=utf-8")
	if err != nil {
		refused, expected := errors.AsType[*refusal](err)
		if !expected {
			s.report("%s %s %s: %v", request.Method, request.URL.Path, body, err)
			refused = &refusal{http.StatusBadRequest, "invalid argument", err.Error()}
		}
		response.WriteHeader(refused.status)
		value = map[string]string{"error": refused.code, "message": refused.message, "stacktrace": ""}
	}
	_ = json.NewEncoder(response).Encode(map[string]any{"value": value})
}

func (s *Server) serve(request *http.Request, body []byte) (any, error) {
	if request.Method == http.MethodPost && !strings.HasPrefix(request.Header.Get("Content-Type"), "application/json") {
		return nil, errors.New("the body is not declared as JSON")
	}
	rest, inSession := strings.CutPrefix(request.URL.Path, "/session/")
	id, command, _ := strings.Cut(rest, "/")
	switch route := request.Method + " " + request.URL.Path; {
	case route == "GET /status" && s.options.Grid:
		return map[string]any{"ready": true, "nodes": []any{}}, nil
	case route == "GET /status":
		return map[string]any{"ready": true, "build": map[string]string{"version": "3.0.0"}}, nil
	case route == "POST /session":
		return s.open(body)
	case !inSession:
		return nil, &refusal{http.StatusNotFound, "unknown command", "The requested resource could not be found"}
	case s.sessions[id] == nil:
		return nil, &refusal{http.StatusNotFound, "invalid session id", "A session is either terminated or not started"}
	case request.Method == http.MethodDelete && command == "":
		delete(s.sessions, id)
		return nil, nil
	}
	return s.sessions[id].serve(request.Method+" "+command, body)
}

func (s *Server) open(body []byte) (any, error) {
	var asked struct {
		Capabilities struct {
			AlwaysMatch map[string]any
			FirstMatch  []map[string]any
		}
	}
	if err := decode(body, &asked); err != nil {
		return nil, err
	}
	capabilities := asked.Capabilities.AlwaysMatch
	for name := range capabilities {
		if name != "platformName" && !strings.Contains(name, ":") {
			return nil, fmt.Errorf("the capability %s lacks a vendor's prefix", name)
		}
	}
	switch {
	case capabilities["platformName"] != "Android" || capabilities["appium:automationName"] != "UiAutomator2":
		return nil, errors.New("the capabilities do not choose UiAutomator2")
	case s.options.Refusal != "":
		return nil, &refusal{http.StatusInternalServerError, "session not created", s.options.Refusal}
	}
	udid, _ := capabilities["appium:udid"].(string)
	if version := capabilities["appium:platformVersion"]; udid == "" && version != nil && version != "13" {
		return nil, &refusal{http.StatusInternalServerError, "session not created", fmt.Sprintf(
			"Unable to find an active device or emulator with OS %s. The following are available: %s (13)", version, strings.Join(s.options.Phones, " (13), "))}
	}
	udid = cmp.Or(udid, s.options.Phones[0])
	for _, other := range s.sessions {
		if !s.options.Grid && udid == other.udid {
			return nil, errors.New("a second session would end the first one on the phone")
		}
	}
	s.opened++
	id := fmt.Sprint("session-", s.opened)
	s.latest = newPhone(s.options, capabilities, &s.clears)
	s.sessions[id], s.latest.udid = s.latest, udid
	granted := map[string]any{"deviceUDID": udid, "deviceApiLevel": 33}
	if s.options.Android14 {
		granted["deviceApiLevel"] = 34
	}
	maps.Copy(granted, capabilities)
	return map[string]any{"sessionId": id, "capabilities": granted}, nil
}

func decode(body []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
