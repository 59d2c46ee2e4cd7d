package chromium

import (
	"io"
	"net/http"
	"path"
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
)

func TestAppsShareAProcessAndNothingStored(t *testing.T) {
	t.Parallel()
	var browsers Browsers
	app := serve(t, pageHandler(visitCounter))
	join := func(options mapper.Options) *session {
		options.App = app
		s := openAmong(t, &browsers, options)
		s.restart()
		return s
	}
	first, second, flagged := join(mapper.Options{}), join(mapper.Options{Locale: "de-DE"}), join(mapper.Options{Flags: []string{"--lang=de"}})
	if first.process != second.process || first.process == flagged.process {
		t.Error("a process is shared by other apps than those with the same command line")
	}
	first.do("click", "button", "")
	second.do("reload", "", "")
	second.wantStorage("|||0")
	second.restart()
	first.do("reload", "", "")
	first.wantStorage("n=1|n=1|n=1|1")

	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	second.SkipTime(false)
	for range 2 {
		second.restart()
		second.wantStorage("|||0")
		second.do("click", "button", "")
	}
}

func TestAHandlerPassesChangesAnswersFailsAndHolds(t *testing.T) {
	t.Parallel()
	routes := http.NewServeMux()
	routes.Handle("/{$}", pageHandler(`<output></output><button onclick="ask('hold')">Ask</button><script>
		const ask = async (name) => { const text = await fetch(name).then((reply) => reply.text(), () => "failed"); document.querySelector("output").value += text + ";" };
		(async () => { for (const name of ["pass", "change", "answer", "fail"]) await ask(name) })()</script>`))
	routes.HandleFunc("/", func(response http.ResponseWriter, request *http.Request) {
		_, _ = io.WriteString(response, "server"+request.Header.Get("X-Added"))
	})
	s := open(t, mapper.Options{App: serve(t, routes)})
	held := make(chan *browser.Request, 1)
	s.Handle(func(request *browser.Request) browser.Verdict {
		name := path.Base(request.URL)
		switch name {
		case "change":
			request.Headers, request.Changed = append(request.Headers, browser.Header{Name: "X-Added", Value: "!"}), true
		case "answer":
			return browser.Verdict{Reply: &browser.Reply{Status: http.StatusOK, Body: []byte("stub")}}
		case "hold":
			held <- request
		}
		return browser.Verdict{Fail: name == "fail", Hold: name == "hold"}
	})
	s.restart()
	shows := func(want string) {
		s.lookUntil(want, func() bool { return len(s.all("status")) == 1 && s.one("status").Text() == want })
	}
	shows("server;server!;stub;failed;")
	if _, err := s.Perform(t.Context(), s.input("click", "button", ""), mapper.Look{}); err != nil {
		t.Fatal(err)
	}
	request := <-held
	s.look(mapper.Look{Again: true})
	s.wantText("status", "server;server!;stub;failed;")
	s.Resume(request, browser.Verdict{})
	shows("server;server!;stub;failed;server;")
}

func TestEveryStartIsCleanHoweverTheLastOneEnded(t *testing.T) {
	t.Parallel()
	s := start(t, mapper.Options{App: serve(t, pageHandler(visitCounter+`<p id="trail"></p>
		<a href="#" onclick="onpagehide = () => { localStorage.n = sessionStorage.n = name = 'late'; document.cookie = 'n=2' }">Saves on leaving</a>
		<a href="#" onclick="onbeforeunload = (e) => e.preventDefault()">Asks</a>
		<a href="#" onclick="navigation.onnavigate = (e) => e.preventDefault()">Stays</a>
		<script>trail.append([name, document.referrer].join("|"))</script>`))})
	for _, c := range []struct {
		verb, selector, text string
		cleanable            bool
	}{
		{"click", `link "Saves on leaving"`, "", true}, {"click", `link "Asks"`, "", true},
		{"click", `link "Stays"`, "", false}, {"visit", "", "about:blank", false},
	} {
		s.do("click", "button", "")
		s.do(c.verb, c.selector, c.text)
		before := s.context
		s.restart()
		s.wantStorage("|||0")
		s.wantText(`id "trail"`, "|")
		if !c.cleanable && s.context == before {
			t.Errorf("after %s %s%s the tab served again", c.verb, c.selector, c.text)
		}
	}
	s.restart()
	if s.reuses == 0 {
		t.Error("a tab that left no trace did not serve again")
	}
}
