package storagestate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func parsed(t *testing.T, cookies, origins string) *State {
	t.Helper()
	state, err := parse(fmt.Appendf(nil, `{"cookies": [%s], "origins": [%s]}`, cookies, origins))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func cookie(name, value, domain, more string) string {
	return fmt.Sprintf(`{"name": %q, "value": %q, "domain": %q, "path": "/"%s}`, name, value, domain, more)
}

func local(origin, name, value string) string {
	return fmt.Sprintf(`{"origin": %q, "localStorage": [{"name": %q, "value": %q}]}`, origin, name, value)
}

func withRecord(record string) string {
	return `{"origin": "http://a.test", "indexedDB": [{"name": "d", "version": 1, "stores": [{"name": "s", "records": [` + record + `]}]}]}`
}

func TestAWrongFileIsRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		`[{"name": "sid"}]`: "this is not a storage state",
		`{"port": 1}`:       "this is not a storage state",
		`null`:              "this is not a storage state",
		`{"cookies": [{"name": "a", "value": 123456}]}`:                              "line 1: cookies.value cannot be a JSON number",
		`{"cookies": [{"name": "a", "domain": "a", "path": "/"}]}`:                   `cookie 1 ("a") has no value`,
		`{"cookies": [{"name": "a", "value": "123456"}]}`:                            "needs a domain",
		`{"cookies": [` + cookie("a", "123456", "localhost:3000", "") + `]}`:         "not a bare host",
		`{"cookies": [` + cookie("a", "123456;", "a", "") + `]}`:                     "a character that a cookie cannot hold",
		`{"cookies": [` + cookie("a", "123456", "a", `, "expires": 1.8e12`) + `]}`:   "neither -1 nor seconds",
		`{"cookies": [` + cookie("a", "123456", "a", `, "sameSite": "never"`) + `]}`: "not Strict, Lax or None",
		`{"origins": [{"origin": "a.test"}]}`:                                        "origin 1 is not one such as",
		`{"origins": [{"origin": "http://a.test", "opfs": [{}]}]}`:                   "without the option opfs",
		`{"origins": [` + withRecord(`{"valueEncoded": ["a", {"ref": 1}]}`) + `]}`:   `record 1 of "s" in the database "d" of http://a.test has a value that holds itself`,
	} {
		if _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "123456") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAStateMustFitItsApp(t *testing.T) {
	const past, app = `, "expires": 86400`, "https://app.shop.test/"
	lapsed := cookie("sid", "abcdef", "app.shop.test", past)
	for _, test := range []struct{ cookies, origins, app, want string }{
		{"", "", app, "it holds no cookie and no storage"},
		{cookie("sid", "abcdef", ".shop.test", ""), "", app, ""},
		{cookie("sid", "abcdef", "shop.test", ""), "", app, "it is for shop.test, and has nothing for the app's host app.shop.test"},
		{cookie("sid", "abcdef", "sso.test", ""), `{"origin": "https://app.shop.test"}`, app, ""},
		{cookie("sid", "abcdef", ".shop.test", `, "secure": true`), "", "http://shop.test/", "only for https"},
		{lapsed, "", app, `its cookie "sid" for app.shop.test expired on 1970-01-02 at 00:00 UTC`},
		{cookie("u", "ada", "app.shop.test", past), "", app, `its cookie "u" for app.shop.test expired`},
		{lapsed + "," + cookie("_csrf", "abcdef", ".shop.test", ""), local("https://app.shop.test", "theme", "dark"), app, "expired"},
		{lapsed + "," + cookie("refresh_token", "abcdef", ".shop.test", ""), "", app, ""},
		{lapsed, local("https://app.shop.test", "token", "abcdef"), app, ""},
		{cookie("_gat", "1", ".shop.test", past) + "," + cookie("u", "ada", ".shop.test", ""), "", app, ""},
		{"", local("http://localhost:3000", "a", "b"), "http://localhost:41234/", ""},
		{"", local("https://shop.test:8443", "a", "b"), "https://shop.test/", "it is for https://shop.test:8443"},
	} {
		err := parsed(t, test.cookies, test.origins).Fit(test.app, time.Unix(1e9, 0))
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}

func TestOnlyWhatCanBeASecretIsOne(t *testing.T) {
	var cookies []string
	for pair := range strings.FieldsSeq("n=1 lang=en-US auth=true tz=Europe/Berlin consent=accepted sid=abcd user=a%20b9c8d") {
		name, value, _ := strings.Cut(pair, "=")
		cookies = append(cookies, cookie(name, value, "a.test", ""))
	}
	const profile = `{"title":"Buy milk","accessToken":"opensesame","id":"4f9a2c7e1b3d5f60"}`
	origins := local("http://b.test", "me", profile) + "," + withRecord(`{"key": 1, "value": {"name": "Ada Lovelace", "refreshToken": "letmein"}}`)
	var got []string
	for _, secret := range parsed(t, strings.Join(cookies, ","), origins).Secrets() {
		got = append(got, secret.Value)
	}
	if want := []string{"abcd", "opensesame", "4f9a2c7e1b3d5f60", "letmein", "a%20b9c8d", "a b9c8d", profile}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRecordsKeepTheirValuesOnTheWayThroughAPage(t *testing.T) {
	const same = ""
	for given, want := range map[string]string{
		`{"key":"k","value":{"z":[1,null,{}],"a":"b"}}`: same,
		`{"key":[1,"a"],"value":null}`:                  same,
		`{"keyEncoded":{"d":"2024-01-02T03:04:05.006Z"},"valueEncoded":["o","m",["m",1,["s",{"v":"NaN"}]],"u",{"v":"undefined"},"n",{"v":"null"}]}`: same,
		`{"key":1,"valueEncoded":["a",{"bi":"9"},{"r":{"f":"i","p":"a"}},{"ta":{"b":"AQ==","k":"ui8"}},{"ab":{"b":"AQ=="}}]}`:                       same,
		`{"key":1,"valueEncoded":{"o":[{"k":"x","v":{"a":[1],"id":2}},{"k":"y","v":{"ref":2}}],"id":1}}`:                                            `{"key":1,"value":{"x":[1],"y":[1]}}`,
	} {
		packed, err := parsed(t, "", withRecord(given)).Origins[0].Packed()
		sent, _ := json.Marshal(packed)
		var saved Packed
		if err != nil || json.Unmarshal(sent, &saved) != nil {
			t.Fatal(given, err)
		}
		origin, warnings := saved.At("http://a.test")
		if want == same {
			want = given
		}
		if got, _ := json.Marshal(origin.IndexedDB[0].Stores[0].Records[0]); string(got) != want || warnings != nil {
			t.Errorf("got %s and %q, want %s", got, warnings, want)
		}
	}
}
