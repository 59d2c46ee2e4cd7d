package chromium

import (
	"testing"

	"github.com/guispec/guispec/mapper"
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
