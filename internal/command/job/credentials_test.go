package job

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/mapper/storagestate"
	"github.com/guispec/guispec/spec"
)

func TestCredentialsInFlagsAreMasked(t *testing.T) {
	for _, test := range []struct{ flag, text, want string }{
		{"--app=http://ada:p%40ss-w0rd@localhost/", "p@ss-w0rd YWRhOnBAc3MtdzByZA==", "«password» YWRhO«password»"},
		{"--headers=Authorization: Basic YWRhOmh1bnRlcjI=", "hunter2", "«Authorization»"},
		{"--headers=X-Api-Key: k3y9", "key k3y9", "key «X-Api-Key»"},
		{"--headers=Cookie: a=1; sid=c00kie", "1 c00kie", "1 «Cookie»"},
		{"--cookies=sid=a%20value", "a value", "«sid»"},
		{"--headers=DNT: 1", "1 item", "1 item"},
		{"--headers=X-Stage: staging", "staging.localhost", "staging.localhost"},
	} {
		flags := settings.New()
		loaded, err := spec.Parse("a.spec", `app "http://staging.localhost/"`)
		if err != nil || flags.Parse([]string{test.flag}) != nil {
			t.Fatal(test.flag, err)
		}
		if got := Masker(loaded, flags).Text(test.text); got != test.want {
			t.Errorf("under %s, %s became %s", test.flag, test.text, got)
		}
	}
}

func TestADraftKeepsTheLinesThatStartTheApp(t *testing.T) {
	loaded, err := spec.Parse("a.spec", "widget save = button\navoid button \"Delete all\"\n\navoid link // for now\nwidget gate = link\nsetup\n do click gate\naction Save\n do click save\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := startingLines(loaded, true); !slices.Equal(got, []string{`avoid button "Delete all"`, "avoid link // for now", "widget gate = link", "setup", " do click gate"}) {
		t.Errorf("got %q", got)
	}
}

func TestEveryValueOfALargeStorageStateIsMasked(t *testing.T) {
	long := strings.Repeat("eyJ9a/", 50_000)
	state := storagestate.State{Origins: []storagestate.Origin{{Origin: "http://a.test", LocalStorage: []storagestate.Item{{Name: "jwt", Value: long}, {Name: "lang", Value: "en"}}}}}
	for number := range 200 {
		state.Cookies = append(state.Cookies, storagestate.Cookie{Name: fmt.Sprint("c", number), Value: fmt.Sprintf("v%03d+a1b2c3", number), Domain: "a.test", Path: "/"})
	}
	file, flags := filepath.Join(t.TempDir(), "login.json"), settings.New()
	loaded, err := spec.Parse("a.spec", `app "http://a.test/"`)
	if err = cmp.Or(err, output.WritePrivate(file, state.Write), flags.Parse([]string{"--storage-state", file})); err != nil {
		t.Fatal(err)
	}
	got := Masker(loaded, flags).Text("en v000+a1b2c3 v199%2Ba1b2c3 " + long + " " + long[:40] + "…")
	if want := "en «c0» «c199» «jwt» «jwt»…"; got != want {
		t.Errorf("got %.200s, want %s", got, want)
	}
}

func TestEachWorkersCredentialsAreMasked(t *testing.T) {
	loaded, err := spec.Parse("a.spec", "option workers = 2\noption cookies = {sid: \"c00kie-\" + string(worker())}")
	if err == nil {
		_, err = New(loaded, settings.New())
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := loaded.Masker().Text("c00kie-0 c00kie-1"); got != "«sid» «sid»" {
		t.Errorf("got %s", got)
	}
}
