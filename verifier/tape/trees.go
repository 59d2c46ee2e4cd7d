package tape

import (
	"encoding/json"
	"errors"

	"github.com/guispec/guispec/snapshot"
)

// storedString holds each distinct node once, after its children. Nodes are numbered from 1.
type storedString struct {
	Nodes []json.RawMessage `json:"nodes"`
	Takes []storedTake      `json:"takes"`
}

type storedTake struct {
	Take
	// Trees has two for each frame: its Tree and its Pictured.
	Trees [][2]*storedTree `json:"trees"`
}

type storedTree struct {
	App    string        `json:"app,omitempty"`
	URL    string        `json:"url,omitempty"`
	Title  string        `json:"title,omitempty"`
	Dialog string        `json:"dialog,omitempty"`
	Root   int           `json:"root,omitempty"`
	Apps   []*storedTree `json:"apps,omitempty"`
}

type storedNode struct {
	Role       string          `json:"role"`
	Name       string          `json:"name,omitempty"`
	BareName   string          `json:"bare_name,omitempty"`
	Value      string          `json:"value,omitempty"`
	Before     string          `json:"before,omitempty"`
	After      string          `json:"after,omitempty"`
	Tag        string          `json:"tag,omitempty"`
	Attributes [][2]string     `json:"attributes,omitempty"`
	States     snapshot.States `json:"states,omitempty"`
	Bounds     [4]int          `json:"bounds,omitzero"`
	Look       *storedLook     `json:"look,omitempty"`
	Children   []int           `json:"children,omitempty"`
}

type storedLook struct {
	Box    [4]int          `json:"box"`
	Scroll [2]int          `json:"scroll,omitzero"`
	Traits snapshot.Traits `json:"traits,omitempty"`
	Style  string          `json:"style,omitempty"`
}

func numbersOf(box snapshot.Rectangle) [4]int { return [4]int{box.X, box.Y, box.Width, box.Height} }

func boxOf(numbers [4]int) snapshot.Rectangle {
	return snapshot.Rectangle{X: numbers[0], Y: numbers[1], Width: numbers[2], Height: numbers[3]}
}

type storer struct {
	storedString
	byNode map[*snapshot.Node]int
	byText map[string]int
}

func store(takes []Take) storedString {
	s := &storer{byNode: map[*snapshot.Node]int{nil: 0}, byText: map[string]int{}}
	for _, take := range takes {
		stored := storedTake{Take: take}
		for _, frame := range take.Frames {
			stored.Trees = append(stored.Trees, [2]*storedTree{s.tree("", frame.Tree), s.tree("", frame.Pictured)})
		}
		s.Takes = append(s.Takes, stored)
	}
	return s.storedString
}

func (s *storer) tree(app string, tree *snapshot.Tree) *storedTree {
	if tree == nil {
		return nil
	}
	stored := &storedTree{App: app, URL: tree.URL, Title: tree.Title, Dialog: tree.Dialog, Root: s.node(tree.Root)}
	for _, part := range tree.Apps {
		stored.Apps = append(stored.Apps, s.tree(part.Name, part.Tree))
	}
	return stored
}

func (s *storer) node(node *snapshot.Node) int {
	if number, isKnown := s.byNode[node]; isKnown {
		return number
	}
	stored := storedNode{Role: node.Role, Name: node.Name, BareName: node.BareName, Value: node.Value, Tag: node.Tag, States: node.States, Bounds: numbersOf(node.Bounds)}
	stored.Before, stored.After = node.Before, node.After
	for _, attribute := range node.Attributes {
		stored.Attributes = append(stored.Attributes, [2]string{attribute.Name, attribute.Value})
	}
	if look := node.Look; look != nil {
		stored.Look = &storedLook{numbersOf(look.Box), [2]int{look.ScrollX, look.ScrollY}, look.Traits, look.Style}
	}
	for _, child := range node.Children {
		stored.Children = append(stored.Children, s.node(child))
	}
	text, _ := json.Marshal(stored) // It holds only strings and whole numbers.
	if s.byText[string(text)] == 0 {
		s.Nodes = append(s.Nodes, text)
		s.byText[string(text)] = len(s.Nodes)
	}
	s.byNode[node] = s.byText[string(text)]
	return s.byNode[node]
}

var errBroken = errors.New("its trees do not fit its frames")

// loader gives each place in a tree a node of its own, since a widget is known by its node.
type loader struct {
	nodes []storedNode
	// left is how many more nodes the tree in hand may have.
	left int
	err  error
}

func (s storedString) takes() (takes []Take, err error) {
	l := &loader{nodes: make([]storedNode, len(s.Nodes))}
	for index, text := range s.Nodes {
		if err := json.Unmarshal(text, &l.nodes[index]); err != nil {
			return nil, err
		}
	}
	for _, stored := range s.Takes {
		if len(stored.Frames) == 0 || len(stored.Frames) != len(stored.Trees) {
			return nil, errBroken
		}
		for index, trees := range stored.Trees {
			stored.Frames[index].Tree, stored.Frames[index].Pictured = l.tree(trees[0]), l.tree(trees[1])
		}
		takes = append(takes, stored.Take)
	}
	if takes == nil {
		return nil, errBroken
	}
	return takes, l.err
}

func (l *loader) tree(stored *storedTree) *snapshot.Tree {
	if stored == nil {
		return nil
	}
	l.left = snapshot.MaxNodes
	tree := &snapshot.Tree{URL: stored.URL, Title: stored.Title, Dialog: stored.Dialog}
	if stored.Root != 0 {
		tree.Root = l.node(stored.Root, len(l.nodes)+1)
	}
	for _, part := range stored.Apps {
		if part != nil {
			tree.Apps = append(tree.Apps, snapshot.App{Name: part.App, Tree: l.tree(part)})
		}
	}
	return tree
}

func (l *loader) node(number, parent int) *snapshot.Node {
	if l.left--; number < 1 || number >= parent || l.left < 0 {
		l.err = errBroken
		return &snapshot.Node{}
	}
	stored := l.nodes[number-1]
	node := &snapshot.Node{Role: stored.Role, Name: stored.Name, BareName: stored.BareName, Value: stored.Value, Tag: stored.Tag, States: stored.States, Bounds: boxOf(stored.Bounds)}
	node.Before, node.After = stored.Before, stored.After
	for _, attribute := range stored.Attributes {
		node.Attributes = append(node.Attributes, snapshot.Attribute{Name: attribute[0], Value: attribute[1]})
	}
	if look := stored.Look; look != nil {
		node.Look = &snapshot.Look{Box: boxOf(look.Box), ScrollX: look.Scroll[0], ScrollY: look.Scroll[1], Traits: look.Traits, Style: look.Style}
	}
	for _, child := range stored.Children {
		if l.err == nil {
			node.Children = append(node.Children, l.node(child, number))
		}
	}
	return node
}
