package chromium

import (
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/devicetest"
)

func TestWidgets(t *testing.T) {
	t.Parallel()
	devicetest.RunWidgets(t, open(t, mapper.Options{App: devicetest.ServeWidgets(t)}).Device, func(string) bool { return true })
}

func TestAppsInOneBrowserHaveAClipboardEach(t *testing.T) {
	t.Parallel()
	browsers, options := new(Browsers), mapper.Options{App: devicetest.ServeWidgets(t) + "clipboard"}
	one, other := openAmong(t, browsers, options), openAmong(t, browsers, options)
	one.restart()
	other.restart()
	one.do("click", `id "legacy"`, "")
	for s, want := range map[*session]string{one: "[amilk]", other: "[a]"} {
		s.do("type", `id "to"`, "a")
		s.do("press", "", "Control+V")
		s.wantText(`id "out"`, want)
	}
}

func TestANameMatchesWithoutWhatAStyleSheetAdds(t *testing.T) {
	t.Parallel()
	s := start(t, mapper.Options{App: serve(t, pageHandler(`<style>.must::after { content: " *" } .icon::before { content: "+ " } #loud { text-transform: uppercase }</style>
		<label class="must" for="user">Username</label><input id="user"><button class="icon" id="fancy">Add</button><button id="plain">Add</button><button id="loud">Save</button>`))})
	for selector, want := range map[string]string{
		`textbox "Username"`: "user", `textbox "Username *"`: "user", `textbox /^Username$/`: "user",
		`button "Add"`: "plain", `button "+ Add"`: "fancy", `textbox "Username" or button "Add"`: "plain",
		`button "Save"`: "loud", `button "SAVE"`: "loud",
	} {
		if id, _ := s.one(selector).Attribute("id"); id != want {
			t.Errorf("%s matches %s, want %s", selector, id, want)
		}
	}
}
