package spec

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/snapshot"
)

const mail = `screen Inbox   = heading "Inbox"
screen Message = heading /^Mes+age$/
screen Compose = heading "Compose"
widget error   = alert
action Open on Inbox
  goto Message
action Write on Inbox or Message
  enter Compose
action Send on Compose
  leave when new(!error.visible)
action Quit on Inbox, Message
  finish
action Escape
  leave
`

func heading(names ...string) *snapshot.Tree {
	return showing(`<heading name="` + strings.Join(names, `"/><heading name="`) + `"/>`)
}

func verified(t *testing.T, state *State, text string, tree *snapshot.Tree) (*State, string) {
	t.Helper()
	next, checks, err := must(state.Step(event(text))).Verify(tree)
	if err != nil {
		t.Fatal(err)
	}
	if index := slices.IndexFunc(checks, func(check Check) bool { return !check.OK }); index >= 0 {
		return next, checks[index].Message()
	}
	return next, ""
}

func TestLeaveReturnsToTheScreenThatEntered(t *testing.T) {
	inbox := start(t, mail, heading("Inbox"))
	message, _ := verified(t, inbox, "Open", heading("Message", "Inbox"))
	var hashes []uint64
	for from, state := range map[string]*State{"Inbox": inbox, "Message": message} {
		compose, _ := verified(t, state, "Write", heading("Compose"))
		if back, wrong := verified(t, compose, "Send", heading(from)); wrong != "" || back.Screens()[0] != from {
			t.Errorf("from %s it returns to %v: %s", from, back.Screens(), wrong)
		}
		if stayed, wrong := verified(t, compose, "Send", showing(`<heading name="Compose"/><alert/>`)); wrong != "" || stayed.Screens()[0] != "Compose" {
			t.Errorf("with an error it goes to %v: %s", stayed.Screens(), wrong)
		}
		blind := must(must(compose.Step(event("Send"))).Predict())
		if got := blind.Screens(); !slices.Equal(got, []string{from, "Compose"}) || !blind.NeedsApp() || !blind.Guesses(event("Send")) {
			t.Errorf("with no device it may be on %v", got)
		}
		hashes = append(hashes, compose.Hash())
	}
	if hashes[0] == hashes[1] {
		t.Error("the way back is no part of the hash")
	}
	if done, _ := verified(t, inbox, "Quit", heading("Inbox")); !done.Finished() || inbox.Finished() {
		t.Error("only Quit finishes")
	}
}

func TestTheWrongScreenNamesBoth(t *testing.T) {
	inbox := start(t, mail, heading("Inbox"))
	for want, tree := range map[string]*snapshot.Tree{
		"the screen is Compose, expected Message": heading("Compose"), "the screen is none that the spec knows, expected Message": heading("Oops"),
	} {
		if _, got := verified(t, inbox, "Open", tree); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if guards := must(inbox.Guards(event("Send"))); must(inbox.Allows(event("Send"))) || guards[0].Message() != "Send is possible only on Compose, and the screen is Inbox" {
		t.Errorf("Send on Inbox: %v", guards)
	}
}

func TestScreensThatTheSpecGetsWrong(t *testing.T) {
	model := parse(t, mail).NewModel(Environment{})
	for want, tree := range map[string]*snapshot.Tree{"it shows none": heading("Oops"), "it shows Inbox and Compose": heading("Inbox", "Compose")} {
		_, _, err := model.Start(tree)
		wantError(t, err, want)
		if !errors.As(err, new(*Problem)) {
			t.Errorf("%v is not the spec's fault", err)
		}
	}
	_, err := must(start(t, mail, heading("Inbox")).Step(event("Escape"))).Predict()
	wantError(t, err, "a.spec:14:3: Escape leaves Inbox, which no enter led to")
	_, err = must(start(t, mail+"action Both\n goto Inbox when 1 < 2\n goto Message when 2 < 3", heading("Inbox")).Step(event("Both"))).Predict()
	wantError(t, err, "Both changes the screen twice")
}

const chat = `app alice = "a.html"
app bob   = "b.html"
widget field    = textbox in alice
list   lines    = listitem in bob
widget lines.by = text "log in here"
widget other    = page in bob
action Say
  do fill field, "hi"
  do press "Enter"
  do press "F5" in bob
  do back
  check lines.text == ["hi"] && other.title == "Bob" && page.title == "Home"
`

func TestEachWidgetAndVerbHasItsApp(t *testing.T) {
	bob := showing(`<textbox/><listitem>hi</listitem>`)
	bob.Title = "Bob"
	var stored bytes.Buffer
	if err := (&snapshot.Tree{Apps: []snapshot.App{{Name: "alice", Tree: showing(`<textbox/><listitem>no</listitem>`)}, {Name: "bob", Tree: bob}}}).WriteXML(&stored); err != nil {
		t.Fatal(err)
	}
	both := must(snapshot.Read("both", &stored))
	state := start(t, chat, both)
	var apps []string
	for _, input := range must(state.Inputs(event("Say"))) {
		apps = append(apps, input.App)
	}
	if _, wrong := verified(t, state, "Say", both); wrong != "" || strings.Join(apps, " ") != "alice alice bob bob" {
		t.Errorf("the inputs go to %v: %s", apps, wrong)
	}
	if missing := must(state.Model().Ready(&snapshot.Tree{Apps: both.Apps[:1]})); !strings.HasPrefix(missing, "bob: no declared widget shows") {
		t.Errorf("with one app up: %q", missing)
	}
	verbs := []string{"fill", "press"}
	if err := state.Model().Spec().CheckVerbs("alice", "a watch", verbs); err != nil {
		t.Error(err)
	}
	wantError(t, state.Model().Spec().CheckVerbs("bob", "a watch", verbs), "a watch cannot back")
}

func TestMistakesInScreensAppsAndProperties(t *testing.T) {
	const head = `property "p": all from Open to Quit: `
	for text, want := range map[string]string{
		"action A on Inbx\n goto Inbox":                     "there is no screen called Inbx; did you mean Inbox?",
		"action A\n goto":                                   "expected: goto SCREEN",
		"action A\n leave Inbox":                            "leave takes only a when",
		"action A\n goto Inbox\n enter Compose":             "changes the screen twice",
		"action A\n finish when new(error.visible)":         "new() may stand only",
		`screen Inbox = id "x"`:                             "the screen Inbox is already declared",
		`widget w = button in bob`:                          "there is no app called bob",
		"app \"a\"\napp bob = \"b\"":                        "each needs a name",
		"app alice = \"a\"\nwidget w = button in alise":     "did you mean alice?",
		`property "p": al from Open to Quit: true`:          "did you mean all?",
		`property "p": all from Opn to Quit: true`:          "there is no action or variable called Opn; did you mean Open?",
		`property "p": all from Open: true`:                 "expected: property",
		head + "net().recievedBytes > 0":                    "did you mean receivedBytes?",
		head + `net("(").requests > 0`:                      "missing closing )",
		head + "zscore(duration, 1, 0) < 4":                 "must be above 0",
		head + "duration":                                   "a property must be a boolean",
		"define slow = duration > 1\naction A\n check slow": "only in the condition of a property",
	} {
		_, err := Parse("a.spec", mail+text)
		wantError(t, err, want)
	}
}
