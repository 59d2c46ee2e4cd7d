package webdriver

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"go.uber.org/goleak"

	"github.com/guispec/guispec/internal/child"
	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var usual = mapper.Look{Timeout: 5 * time.Second}

// chromedriver runs one until the test ends, and returns the options that use it.
func chromedriver(t *testing.T) mapper.Options {
	t.Helper()
	port, err := child.FreePort()
	command := exec.Command("chromedriver", "--port="+port)
	var group *child.Group
	if err == nil {
		group, err = child.Start(command)
	}
	if err != nil {
		t.Fatalf("cannot start chromedriver (on Debian: apt-get install chromium-driver): %v", err)
	}
	t.Cleanup(func() {
		group.Kill()
		_ = command.Wait()
	})
	if err := lab.AwaitWebDriver("http://127.0.0.1:" + port); err != nil {
		t.Fatal(err)
	}
	return mapper.Options{Server: "http://127.0.0.1:" + port, Flags: []string{lab.LoopbackOnly + ", EXCLUDE localhost"}, Startup: 30 * time.Second}
}

func withoutBiDi(options mapper.Options) mapper.Options {
	options.Capabilities = fields{"webSocketUrl": false}
	return options
}

// servePages serves testdata/pages.txtar. In a page, OTHER stands for the same server under another origin.
func servePages(t *testing.T) *httptest.Server {
	archive, err := txtar.ParseFile("testdata/pages.txtar")
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		delay, _ := strconv.Atoi(request.FormValue("ms"))
		time.Sleep(time.Duration(delay) * time.Millisecond)
		switch request.URL.Path {
		case "/headers":
			_, _ = io.WriteString(response, request.Header.Get("X-Token")+" "+request.Header.Get("Cookie")+" "+request.Header.Get("Accept-Language"))
			return
		case "/redirect":
			http.Redirect(response, request, request.FormValue("to"), http.StatusFound)
			return
		case "/status", "/favicon.ico":
			status, _ := strconv.Atoi(request.FormValue("is"))
			http.Error(response, "<title>Failed</title>", cmp.Or(status, http.StatusInternalServerError))
			return
		case "/nothing":
			response.WriteHeader(http.StatusNoContent)
			return
		case "/download":
			response.Header().Set("Content-Disposition", "attachment; filename=a.bin")
			_, _ = io.WriteString(response, "data")
			return
		}
		for _, file := range archive.Files {
			if "/"+file.Name != request.URL.Path {
				continue
			}
			head, kind := `<!doctype html><link rel="icon" href="data:,"><script>const say = (text) => void (out.textContent = text)</script>`, "text/html"
			if strings.HasSuffix(file.Name, ".js") {
				head, kind = "", "text/javascript"
			}
			if strings.Contains(file.Name, "icon") {
				head = "<!doctype html>"
			}
			response.Header().Set("Content-Type", kind+"; charset=utf-8")
			_, _ = io.WriteString(response, head+strings.ReplaceAll(string(file.Data), "OTHER", "http://"+strings.Replace(request.Host, "127.0.0.1", "localhost", 1)))
			return
		}
		http.NotFound(response, request)
	}))
	t.Cleanup(server.Close)
	return server
}

// user is a started device with its latest observation.
type user struct {
	*testing.T
	mapper.Observation
	device mapper.Device
}

func open(t *testing.T, options mapper.Options) *user {
	t.Helper()
	device, err := Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := device.Close(); err != nil {
			t.Error(err)
		}
	})
	if clock, hasClock := device.(mapper.Clock); hasClock {
		clock.SkipTime(true)
	}
	return &user{T: t, device: device}
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) start() {
	u.Helper()
	u.must(u.device.Start(u.Context()))
	var err error
	u.Observation, err = u.device.Observe(u.Context(), usual)
	u.must(err)
}

func (u *user) one(source string) *snapshot.Node {
	u.Helper()
	selector, err := snapshot.ParseSelector(source)
	u.must(err)
	found := u.Tree.Select(selector)
	if len(found) != 1 {
		u.Fatalf("%s matches %d widgets at %s", source, len(found), u.Tree.URL)
	}
	return found[0].Node
}

// try gives an input to the widgets with those ids.
func (u *user) try(input mapper.Input, look mapper.Look, ids ...string) error {
	u.Helper()
	for _, id := range ids {
		input.Targets = append(input.Targets, u.one("id "+strconv.Quote(id)))
	}
	seen, err := u.device.Perform(u.Context(), input, look)
	if err == nil {
		u.Observation = seen
	}
	return err
}

func (u *user) do(verb, text string, ids ...string) {
	u.Helper()
	if err := u.try(mapper.Input{Verb: verb, Text: text, HasText: text != ""}, usual, ids...); err != nil {
		u.Fatalf("%s %v: %v", verb, ids, err)
	}
}

func (u *user) click(id string) {
	u.Helper()
	u.do("click", "", id)
}

func (u *user) wantText(id, want string) {
	u.Helper()
	if got := u.one("id " + strconv.Quote(id)).Text(); got != want {
		u.Errorf("%s shows %q, want %q", id, got, want)
	}
}

func (u *user) want(what, got, want string) {
	u.Helper()
	if got != want {
		u.Errorf("%s is %q, want %q", what, got, want)
	}
}

// crashes returns the kinds and messages of the last observation's.
func (u *user) crashes() string {
	var all []string
	for _, crash := range u.Crashes {
		all = append(all, crash.Error())
	}
	return strings.Join(all, "; ")
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error that says %q", err, part)
		}
	}
}

// blame names whose fault an error says it is.
func blame(err error) string {
	if crash, crashed := errors.AsType[*mapper.Crash](err); crashed {
		return string(crash.Kind)
	}
	_, blocked := errors.AsType[*mapper.Obstacle](err)
	_, option := errors.AsType[*mapper.OptionError](err)
	switch {
	case err == nil:
		return "none"
	case blocked:
		return "obstacle"
	case option:
		return "option"
	case errors.Is(err, mapper.ErrLost):
		return "lost"
	}
	return "driver"
}
