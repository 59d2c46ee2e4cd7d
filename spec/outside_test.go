package spec

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
)

// fakeOutside answers from a table, and with 404 otherwise.
type fakeOutside struct {
	bodies    map[string]string
	asked     []string
	downloads []mapper.Download
}

func (o *fakeOutside) Fetch(app, reference string) (mapper.Fetched, error) {
	o.asked = append(o.asked, app+reference)
	if body, found := o.bodies[reference]; found {
		return mapper.Fetched{Status: 200, Body: []byte(body)}, nil
	}
	return mapper.Fetched{Status: 404, Body: []byte("no such\nthing")}, nil
}

func (o *fakeOutside) Downloads() []mapper.Download     { return o.downloads }
func (o *fakeOutside) CodeTime(time.Duration) time.Time { return time.Unix(59, 0) }

func startBeside(t *testing.T, text string, outside Outside) *State {
	t.Helper()
	state, _, err := parse(t, text).NewModel(Environment{Outside: outside}).Start(showing(""))
	return must(state, err)
}

func failedMessages(checks []Check) (messages string) {
	for _, check := range checks {
		if !check.OK {
			messages += check.Message()
		}
	}
	return messages
}

func TestFetchReadsTheServerBeforeAndAfterAnEvent(t *testing.T) {
	for lines, want := range map[string]string{
		`check fetch("/n").total == old(fetch("/n").total) + 1`:                             "",
		`check fetch("/n").total == 1 || fetch("/n").total > old(total)`:                    "",
		"post n = total + new(total)\ncheck n == 3":                                         "",
		`check fetch("/n").id == 9007199254740993 && fetch("/n").share == 0.5`:              "",
		`check fetch("/gone", nil) == nil`:                                                  "",
		`check total == 5`:                                                                  `total == 5 does not hold: total is 2`,
		`check fetch("/n").total == 5`:                                                      `fetch("/n").total == 5 does not hold: fetch("/n").total is 2`,
		`check fetch("/me").admin`:                                                          `fetch("/me").admin does not hold: fetch("/me") is {admin: false, token: "«token»"}`,
		`check total == n * 5`:                                                              `total == n * 5 does not hold: total is 2, n * 5 is 5`,
		`check fetch("/gone") == nil`:                                                       `fetch("/gone") was answered with 404 Not Found: "no such thing"`,
		`check fetch("/page", nil) == nil`:                                                  `fetch("/page") was not answered with JSON, but with "<html>"`,
		`check page.download.name == "a.csv" && page.download.text contains "tea"`:          "",
		`check page.download.text == "milk"`:                                                `page.download.text == "milk" does not hold: page.download.text is "tea,2"`,
		`check all(1..2, let before = old(total); # <= before + 1) && old(n) == old(total)`: "",
	} {
		outside := &fakeOutside{bodies: map[string]string{"/n": `{"total": 1}`, "/page": "<html>", "/me": `{"admin": false, "token": "t0ken"}`}}
		state := startBeside(t, "define total = fetch(\"/n\").total\nstate n = total\naction A\ndo reload\n"+lines, outside)
		state = state.Refresh(showing("<button/>"))
		step := must(state.Step(event("A")))
		outside.bodies["/n"] = `{"total": 2, "id": 9007199254740993, "share": 0.5}`
		outside.downloads = []mapper.Download{{Name: "a.csv", Text: new("tea,2")}}
		if _, checks, err := step.Verify(showing("")); err != nil || failedMessages(checks) != want {
			t.Errorf("%s: %v: %s", lines, err, failedMessages(checks))
		}
	}
}

func TestFetchAsksOnceForEachSnapshotAndAsTheAppThatIsNamed(t *testing.T) {
	outside := &fakeOutside{bodies: map[string]string{"/n": "1"}}
	startBeside(t, "app ann = \"a\"\napp bob = \"b\"\nwidget his = page in bob\ninvariant \"same\": fetch(\"/n\") == his.fetch(\"/n\") && fetch(\"/n\") > 0", outside)
	if got := fmt.Sprint(outside.asked); got != "[ann/n bob/n]" {
		t.Errorf("asked for %s", got)
	}
}

func TestWithNoDeviceAFetchIsUnknown(t *testing.T) {
	state := start(t, "state n = fetch(\"/n\")\naction A\npre fetch(\"/n\") > 0\ndo reload", nil)
	if !state.Guesses(event("A")) || state.Values()[0].Value != (Unknown{}) || !state.Model().Spec().GuardsOnApp() {
		t.Errorf("got %v", state.Values())
	}
}

func TestTheWhenOfADoLineIsReadAtItsTurn(t *testing.T) {
	t.Setenv("KEY", "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ")
	const text = `widget more = button
list rows = listitem
state words = []
action A
  do fill more, words[0] when len(words) > 0
  do click more when more.visible && !old(more.visible)
  do click find(rows, .text == "x") when any(rows, .text == "x")
  do press "Enter" when len(words) == 0
  do type more, totp(secret("KEY"))`
	inputs := must(startBeside(t, text, &fakeOutside{}).Inputs(event("A")))
	if got, want := fmt.Sprint(inputs), `[click more when more.visible && !old(more.visible) click when any(rows, .text == "x") press "Enter" type more, totp(secret("KEY"))]`; got != want {
		t.Fatalf("got %s", got)
	}
	for body, want := range map[string]string{"": "press type287082", "<button/>": "click press type287082"} {
		var given []string
		for _, planned := range inputs {
			if input, applies, err := planned.Now(showing(body)); err != nil {
				t.Error(err)
			} else if applies {
				given = append(given, input.Verb+strings.TrimSuffix(input.Text, "Enter"))
			}
		}
		if got := strings.Join(given, " "); got != want {
			t.Errorf("on %q: %s", body, got)
		}
	}
}

func TestExpressionsReadTheScreen(t *testing.T) {
	const text = `screen List = list
screen Item = article
screen Edit = textbox
widget title = heading
widget light = checkbox
state on = false
state first = screen
define isListing = screen == List
expect title.text = "All" on List
expect title.text = "One" on Item or Edit when !on
expect title.text = "Lit" when on on Item, Edit
expect light.checked = on
action Open on List
  pre isListing && first == "List"
  do reload
  goto Item when new(isListing)
  check !isListing && screen in [Item, Edit] && old(screen) == List`
	state, checks, err := parse(t, text).NewModel(Environment{}).Start(showing("<list/><heading>One</heading>"))
	if got := failedMessages(must(checks, err)); got != `title.text is "One", expected "All"` {
		t.Errorf("at the start: %s", got)
	}
	step := must(state.Step(event("Open")))
	for body, want := range map[string]string{"One": "", "All": `title.text is "All", expected "One"`} {
		if _, checks, err := step.Verify(showing("<article/><heading>" + body + "</heading>")); err != nil || failedMessages(checks) != want {
			t.Errorf("with %s: %v: %s", body, err, failedMessages(checks))
		}
	}
	if expected, _ := must(step.Predict()).Expected("title.text"); expected != "One" {
		t.Errorf("the model alone expects %v", expected)
	}
}

func TestASpecKeepsItsOwnUseOfTheNewWords(t *testing.T) {
	const text = `screen List = list
state screen = "mine"
widget fetch = button
widget download = link
define totp(x) = x
expect fetch.text = screen on List
action serve
  do click download
action stub
  check totp(1) == 1`
	if _, checks, err := parse(t, text).NewModel(Environment{}).Start(showing("<list/><button>mine</button>")); err != nil || len(checks) != 1 || !checks[0].OK {
		t.Errorf("%v: %v", err, checks)
	}
}

func TestProblemsWithServersAndScreens(t *testing.T) {
	for text, want := range map[string]string{
		`expect save.text = "a" on Lsit`:                      `4:27: there is no screen called Lsit; did you mean List?`,
		`check screen == "list"`:                              `4:17: there is no screen called list; did you mean List?`,
		`check screen in ["List", "Sent"]`:                    `4:26: there is no screen called Sent`,
		`ready screen == List`:                                `4:7: this is read before the first snapshot, which tells the screen`,
		`check totp("A") == ""`:                               `4:7: totp() depends on the clock`,
		`check all([1], old(fetch("/a" + string(#))) > 0)`:    `this is fetched before the event, so it cannot use #`,
		`post page.download = any`:                            `4:6: this takes a check`,
		`check page.download.txt == ""`:                       `has no field txt; did you mean text?`,
		`app fetch("/a")`:                                     `4:5: this is read before the app starts, so it cannot fetch`,
		`stub "api/rates" = {}`:                               `4:6: "api/rates" is not a pattern of requests`,
		`stub "/a" = {staus: 200}`:                            `4:13: a stub has no field staus; did you mean status?`,
		`stub "/a" = {status: "200"}`:                         `4:13: the field status holds an integer, not a string`,
		`stub "/a" = {status: 20}`:                            `4:13: a status is a whole number from 200 to 599`,
		`stub "/a" = {file: "lost.json"}`:                     `4:13: there is no file lost.json to answer with`,
		`stub "/a" = {file: "a", body: "b"}`:                  `4:13: a stub has a body or a file, not both`,
		`reset url "/a" with {headers: {"X-A": "b\r\nX: c"}}`: `4:21: "X-A" cannot be sent as a header`,
		`reset url "/a" with {method: "GET /b"}`:              `4:21: "GET /B" is not a method`,
		`prepare "make"`:                                      `4:9: expected: prepare copy`,
		`serve "shop --port {prot}"`:                          `4:7: {prot} stands for nothing; did you mean {port}?`,
		`serve "shop --port $PORT"`:                           `4:7: the command runs with no shell, so $PORT is not replaced; write {port}`,
		`serve "make && shop"`:                                `4:7: the command runs with no shell, so && means nothing`,
		`prepare command "seed {port}"`:                       `4:17: {port} stands for nothing`,
		"serve \"a\"\nreset command \"drop {wroker}\"":        `5:15: {wroker} stands for nothing; did you mean {worker}?`,
		"serve \"a\"\nserve \"b\"":                            `5:7: serve is already given at a.spec:4`,
	} {
		loaded, err := Parse("a.spec", "widget save = button\nscreen List = list\naction A\n"+text+"\ndo reload")
		if err == nil {
			_, err = loaded.NewModel(Environment{}).Needs()
		}
		if err == nil {
			_, err = loaded.NewModel(Environment{}).Resets()
		}
		if err == nil {
			_, err = loaded.NewModel(Environment{}).Preparations()
		}
		wantError(t, err, want)
	}
}

func TestLayoutAlignsScreensAndTheWhenOfADo(t *testing.T) {
	const want = `expect a.text    = "x"      on List
expect b.checked = on       on List when on
expect c.checked = a && on  when on

action A
  do   click a     when on
  do   press "Up"  when !on
`
	if got, err := Layout("a.spec", regexp.MustCompile(" +").ReplaceAllString(want, " ")); err != nil || got != want {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestNoDownloadHasNoText(t *testing.T) {
	state := startBeside(t, "action A\ncheck !(page.download.text contains \"private\")", &fakeOutside{})
	if _, checks, err := must(state.Step(event("A"))).Verify(showing("")); err != nil || !strings.Contains(failedMessages(checks), "has downloaded no file") {
		t.Errorf("%v: %v", err, checks)
	}
}
