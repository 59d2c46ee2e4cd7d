package compare

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/guispec/guispec/snapshot"
)

func widget(role, name string, children ...*snapshot.Node) *snapshot.Node {
	return &snapshot.Node{Role: role, Name: name, Tag: "div", States: snapshot.Visible, Children: children}
}

func text(words string) *snapshot.Node {
	return &snapshot.Node{Role: snapshot.RoleText, Value: words, States: snapshot.Visible}
}

func TestAddressIsRelativeToTheApp(t *testing.T) {
	for _, test := range []struct {
		oldApp, old, newApp, new string
		differs                  bool
	}{
		{"http://a:1/", "http://a:1/cart?n=1#top", "http://b:2/", "http://b:2/cart?n=1#top", false},
		{"http://a/v1/", "http://a/v1/cart", "http://a/v2/index.html", "http://a/v2/cart", false},
		{"http://a/v1/", "http://a/help", "http://a/v2/", "http://a/help", false},
		{"http://a/p.html", "http://a/p.html?n=1", "http://a/p.html?beta", "http://a/p.html?beta=&n=1", false},
		{"http://a/old.html", "http://a/old.html#/all", "http://a/new.html", "http://a/new.html#/all", false},
		{"http://a/v1/", "http://a/v1/in?next=%2Fv1%2Fcart", "http://a/v2/", "http://a/v2/in?next=%2Fv2%2Fcart", false},
		{"", "android:org.shop/.Main", "", "android:org.shop.beta/org.shop.Main", false},
		{"http://a/p.html", "http://a/p.html?n=1", "http://a/p.html?beta", "http://a/p.html?beta=&n=2", true},
		{"http://a/v1/", "http://a/v1/cart", "http://a/v2/", "http://a/v2/basket", true},
		{"http://a/", "http://a/#/all", "http://b/", "http://b/#/done", true},
		{"http://a/", "http://a/cart", "http://b/", "http://c/cart", true},
		{"", "android:org.shop/.Main", "", "android:org.shop/.Cart", true},
	} {
		old, new := Read(&snapshot.Tree{URL: test.old}, Build{Address: test.oldApp}), Read(&snapshot.Tree{URL: test.new}, Build{Address: test.newApp})
		if changes := Pair(old, new).Changes(nil, nil); (len(changes) > 0) != test.differs {
			t.Errorf("%s and %s: got %v", test.old, test.new, changes)
		}
	}
}

// list has a row for each name. wrap gives each part of it the wrappers of one build.
func list(names []string, wrap func(*snapshot.Node) *snapshot.Node) (view *View, buttons, icons []*snapshot.Node) {
	rows := widget("list", "")
	for _, name := range names {
		button, icon := widget("button", "Delete", wrap(text("Delete"))), widget("generic", "")
		rows.Children = append(rows.Children, wrap(widget("listitem", "", wrap(text(name)), icon, wrap(button))))
		buttons, icons = append(buttons, button), append(icons, icon)
	}
	return Read(&snapshot.Tree{Root: wrap(rows)}, Build{}), buttons, icons
}

func TestWrappersChangeNothingAndEachRowKeepsItsCounterpart(t *testing.T) {
	numbers := rand.New(rand.NewPCG(1, 2))
	wrap := func(node *snapshot.Node) *snapshot.Node {
		for numbers.IntN(2) == 0 {
			node = widget("generic", "", node)
		}
		return node
	}
	for range 300 {
		var names []string
		for number := range 1 + numbers.IntN(8) {
			names = append(names, fmt.Sprint("row ", number))
		}
		dropped := numbers.IntN(len(names) + 1)
		kept := slices.Delete(slices.Clone(names), dropped, min(dropped+1, len(names)))
		old, oldButtons, oldIcons := list(names, wrap)
		new, newButtons, newIcons := list(kept, wrap)
		compared := Pair(old, new)
		if changes := compared.Changes(nil, nil); len(changes) != len(names)-len(kept) {
			t.Fatalf("%v and %v: got %v", names, kept, changes)
		}
		for index, name := range kept {
			if there := slices.Index(names, name); compared.InOld(newButtons[index]) != oldButtons[there] || compared.InOld(newIcons[index]) != oldIcons[there] {
				t.Fatalf("%v and %v: an input to %s would go elsewhere", names, kept, name)
			}
		}
		if dropped < len(names) && compared.InNew(oldButtons[dropped]) != nil {
			t.Fatalf("%v and %v: the row that is gone has a counterpart", names, kept)
		}
	}
}

func BenchmarkCompare(b *testing.B) {
	var names []string
	for number := range 1000 {
		names = append(names, fmt.Sprint("row ", number))
	}
	wrap := func(node *snapshot.Node) *snapshot.Node { return widget("generic", "", node) }
	old, _, _ := list(names, wrap)
	new, _, _ := list(names[1:], wrap)
	for b.Loop() {
		Pair(Read(old.Tree, Build{}), Read(new.Tree, Build{})).Changes(nil, nil)
	}
}
