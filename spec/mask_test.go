package spec_test

import (
	"encoding/base64"
	"net/url"
	"strings"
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

func secretSpec(t *testing.T, secret, more string) *spec.Spec {
	t.Helper()
	t.Setenv("TOKEN", secret)
	loaded, err := spec.Parse("a.spec", `define token = secret("TOKEN")`+more)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestNoBase64DecodesToASecret(t *testing.T) {
	for _, secret := range []string{"hunter2", "pin1", "zebra???horse>>>", "Grüße~ÿ", "correct horse battery staple"} {
		masker := secretSpec(t, secret, "").Masker()
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			for _, user := range []string{"", "a:", "ad:", "ada:"} {
				for _, after := range []string{"", "!", "!?"} {
					encoded := encoding.EncodeToString([]byte(user + secret + after))
					for _, text := range []string{encoded, url.QueryEscape(encoded)} {
						// What is left of it holds no bit of the secret.
						before, rest, found := strings.Cut(masker.Text(text), "«TOKEN»")
						if rest, _ = url.QueryUnescape(rest); !found || 6*len(before) > 8*len(user) || 6*len(strings.TrimRight(rest, "=")) > 8*len(after)+4 {
							t.Errorf("%s, of %q, became %s", text, user+secret+after, masker.Text(text))
						}
					}
				}
			}
		}
	}
}

func TestMaskerKnowsOtherEncodings(t *testing.T) {
	for _, test := range []struct{ secret, text, want string }{
		{"hunter2", "68756E74657232", "«TOKEN»"},
		{"hunter2", "%68%75%6e%74%65%72%32", "%«TOKEN»"},
		{"hunter2", "&#104;&#117;&#110;&#116;&#101;&#114;&#50;", "&#«TOKEN»;"},
		{"hunter2", "NB2W45DFOIZA====", "«TOKEN»"},
		{"hunter2", "ahvudgvymg==", "«TOKEN»"},
		{"hunter2", "SFVOVEVSMg==", "«TOKEN»"},
		{"zebra-horse", "#zebraHorse ZEBRA_HORSE", "#«TOKEN» «TOKEN»"},
		{"Grüße", "GRÜSSE Gru\u0308ße R3L832U=", "«TOKEN» «TOKEN» «TOKEN»"},
		{"key🔑", `key\ud83d\udd11`, "«TOKEN»"},
		{"ab", "YWI= and YWIx", "«TOKEN» and YWIx"},
		{"zebra-horse", "a zebra, a horse", "a zebra, a horse"},
	} {
		if got := secretSpec(t, test.secret, "").Masker().Text(test.text); got != test.want {
			t.Errorf("with the secret %s, %s became %s", test.secret, test.text, got)
		}
	}
}

func TestHiddenValuesAreMaskedAlsoWithNoModel(t *testing.T) {
	loaded := secretSpec(t, "hunter2", "")
	loaded.Hide("sid", "a=b-1234")
	if got := loaded.Bare().Masker().Text("hunter2 a%3Db-1234"); got != "«TOKEN» «sid»" {
		t.Errorf("got %s", got)
	}
}

func TestMaskedEventsCanStillBeRun(t *testing.T) {
	mask := secretSpec(t, "token", "\ndefine label = \"Token\"").EventsMask()
	if got := mask(`Token(secret("TOKEN"), "Token", "dG9rZW4=")`); got != `Token(secret("TOKEN"), "Token", "«TOKEN»")` {
		t.Errorf("got %s", got)
	}
}

func TestASecretThatAnAddressCutsIsStillMasked(t *testing.T) {
	if got := secretSpec(t, "Zebrahorse#9", "").Masker().Text("/a?p=Zebrahorse and Zebrahorse#9"); got != "/a?p=«TOKEN» and «TOKEN»" {
		t.Errorf("got %s", got)
	}
}
