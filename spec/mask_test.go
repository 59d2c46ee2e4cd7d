package spec_test

import (
	"testing"

	"github.com/guispec/guispec/spec"
)

func TestMaskerKnowsASecretsSpellings(t *testing.T) {
	t.Setenv("TOKEN", `it's é&"x"`)
	loaded, err := spec.Parse("a.spec", `define token = secret("TOKEN")`)
	if err != nil {
		t.Fatal(err)
	}
	for spelling, want := range map[string]string{
		`it's%20%C3%A9%26%22x%22`: "«TOKEN»", `it%27s+%c3%a9%26%22x%22`: "«TOKEN»", `it&#39;s é&amp;&#34;x&#34;`: "«TOKEN»",
		`IT'S \u00e9\u0026\"x\"`: "«TOKEN»", `Copy it's é…`: "Copy «TOKEN»…", `it's fine`: `it's fine`,
	} {
		if got := loaded.Masker().Text(spelling); got != want {
			t.Errorf("%s became %s", spelling, got)
		}
	}
}
