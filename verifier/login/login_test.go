package login_test

import (
	"strings"
	"testing"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/verifier/login"
)

// page has a bar and a body. A widget is written as role:name, with :attribute=value after it if it has one.
func page(path, bar, body string) *snapshot.Tree {
	group := func(role, written string) *snapshot.Node {
		made := &snapshot.Node{Role: role, States: snapshot.Visible}
		for widget := range strings.FieldsFuncSeq(written, func(character rune) bool { return character == ',' }) {
			parts := strings.Split(strings.TrimSpace(widget)+":", ":")
			name, value, _ := strings.Cut(parts[2], "=")
			made.Children = append(made.Children, &snapshot.Node{Role: parts[0], Name: parts[1], States: snapshot.Visible, Attributes: []snapshot.Attribute{{Name: name, Value: value}}})
		}
		return made
	}
	root := &snapshot.Node{Role: "document", States: snapshot.Visible, Children: []*snapshot.Node{group("navigation", bar), group("main", body)}}
	return &snapshot.Tree{URL: "http://app.test" + path, Root: root}
}

func TestWhatShowsThatALoginIsLost(t *testing.T) {
	const bar, fields = "link:Home, link:Explore, button:Ada", "textbox:User, textbox:Password:type=password"
	start, door := page("/", bar, "link:New"), login.Door{Tree: page("/door", "link:Home, link:Explore", fields+", button:Sign in")}
	for _, test := range []struct {
		name         string
		tree         *snapshot.Tree
		door         login.Door
		wantedIsLost bool
	}{
		{"the door", door.Tree, door, true},
		{"a link in the bar", page("/", "link:Home, link:Explore, link:Sign In", ""), login.Door{}, true},
		{"a link to the door, in any language", page("/", "link:Home, link:Explore, link:Kirjaudu:href=/door?next=x", ""), door, true},
		{"a bare form, in any language", page("/x", "", "textbox:Nimi, textbox:Salasana:type=password, button:Jatka"), login.Door{}, true},
		{"the door's fields in a dialog", page("/", bar, fields+", button:Log in"), door, true},
		{"a column that is named so", page("/users", bar, "link:Login"), door, false},
		{"another service's password", page("/mail", bar, "textbox:Host, textbox:Key:type=password, button:Log in"), door, false},
		{"a page with no bar", page("/raw", "", "link:Back"), door, false},
		{"a way in beside a way out", page("/accounts", "", "link:Sign in, button:Sign out"), door, false},
	} {
		if got := login.Begin(start, test.door).IsLost(test.tree); got != test.wantedIsLost {
			t.Errorf("%s: lost is %t", test.name, got)
		}
	}
	if public := page("/", "link:Home, link:Sign in", ""); login.Begin(public, login.Door{}) != nil {
		t.Error("an app that offers to sign in was taken to be signed in")
	}
}
