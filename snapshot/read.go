package snapshot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/internal/textfile"
)

const maxFileBytes = 64 << 20

// Read loads a tree that WriteXML wrote. Errors start with the name and a line number.
func Read(name string, input io.Reader) (*Tree, error) {
	content, err := io.ReadAll(io.LimitReader(input, maxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(content) > maxFileBytes {
		return nil, fmt.Errorf("%s: a snapshot may have at most %d MB", name, maxFileBytes>>20)
	}
	if content, err = textfile.Decode(name, content); err != nil {
		return nil, err
	}
	reader := &treeReader{decoder: xml.NewDecoder(bytes.NewReader(content))}
	reader.decoder.CharsetReader = func(charset string, input io.Reader) (io.Reader, error) {
		if !strings.HasPrefix(strings.ToLower(charset), "utf") {
			return nil, errors.New("save the file as UTF-8")
		}
		return input, nil
	}
	tree, err := reader.tree()
	if err != nil {
		if syntax, isSyntax := errors.AsType[*xml.SyntaxError](err); isSyntax {
			err = errors.New("not well-formed XML: " + syntax.Msg)
		}
		line, column := reader.decoder.InputPos()
		return nil, fmt.Errorf("%s:%d:%d: %w", name, line, column, err)
	}
	return tree, nil
}

type treeReader struct {
	decoder *xml.Decoder
	nodes   int
}

// nextElement returns the next element at the top of the file, or nil at its end.
func (r *treeReader) nextElement() (*xml.StartElement, error) {
	for {
		token, err := r.decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		if start, isStart := token.(xml.StartElement); isStart {
			return &start, nil
		}
	}
}

func (r *treeReader) tree() (*Tree, error) {
	start, err := r.nextElement()
	if err != nil {
		return nil, err
	}
	if start == nil || start.Name.Local != rootElement {
		return nil, errors.New("this is not a snapshot: it has no <snapshot> element; `guispec snapshot APP -o FILE` writes one")
	}
	values := map[string]string{}
	for _, attribute := range start.Attr {
		values[attribute.Name.Local] = unescapeText(attribute.Value)
	}
	switch version, err := strconv.Atoi(values["format"]); {
	case err != nil || version < 1:
		return nil, fmt.Errorf(`<snapshot> needs a format number, such as format="%d"`, format)
	case version > format:
		return nil, fmt.Errorf("the snapshot has format %d, and this guispec reads up to format %d: upgrade guispec", version, format)
	}
	children, _, err := r.content(1)
	if err != nil {
		return nil, err
	}
	if extra, err := r.nextElement(); err != nil || extra != nil {
		return nil, errors.Join(err, errors.New("there is more after </snapshot>"))
	}
	if len(children) == 0 || slices.ContainsFunc(children, func(child *Node) bool {
		_, named := child.Attribute("app")
		return child.Role != rootElement || !named
	}) {
		return treeOf(values, children)
	}
	several := &Tree{}
	for _, child := range children {
		clear(values)
		for _, attribute := range child.Attributes {
			values[attribute.Name] = attribute.Value
		}
		own, err := treeOf(values, child.Children)
		if err != nil {
			return nil, err
		}
		several.Apps = append(several.Apps, App{values["app"], own})
	}
	return several, nil
}

func treeOf(values map[string]string, children []*Node) (*Tree, error) {
	if len(children) > 1 {
		return nil, errors.New("a snapshot has one root widget, and this has several")
	}
	tree := &Tree{URL: values["url"], Title: values["title"], Dialog: values["dialog"]}
	if len(children) == 1 {
		tree.Root = children[0]
	}
	return tree, nil
}

// content reads up to the end of the current element. It has either children or text.
func (r *treeReader) content(depth int) (children []*Node, text string, err error) {
	var characters []byte
	for {
		token, err := r.decoder.Token()
		if err != nil {
			return nil, "", err
		}
		switch token := token.(type) {
		case xml.CharData:
			characters = append(characters, token...)
		case xml.StartElement:
			child, err := r.node(token, depth)
			if err != nil {
				return nil, "", err
			}
			children = append(children, child)
		case xml.EndElement:
			if children == nil {
				return nil, unescapeText(string(characters)), nil
			}
			if len(bytes.TrimSpace(characters)) > 0 {
				return nil, "", fmt.Errorf("<%s> mixes text and widgets: put each run of text in <text>", token.Name.Local)
			}
			return children, "", nil
		}
	}
}

func (r *treeReader) node(start xml.StartElement, depth int) (*Node, error) {
	r.nodes++
	if r.nodes > MaxNodes {
		return nil, fmt.Errorf("a tree may have at most %d nodes", MaxNodes)
	}
	if depth > MaxDepth {
		return nil, fmt.Errorf("widgets may nest at most %d deep", MaxDepth)
	}
	node := &Node{Role: unescapeName(start.Name.Local), States: Visible}
	for _, attribute := range start.Attr {
		if err := setAttribute(node, attribute.Name.Local, unescapeText(attribute.Value)); err != nil {
			return nil, err
		}
	}
	children, text, err := r.content(depth + 1)
	switch {
	case err != nil:
		return nil, err
	case node.Role == RoleText && children != nil:
		return nil, errors.New("<text> holds characters, not widgets")
	case node.Role == RoleText:
		node.Value = text
	case text != "":
		node.Children = []*Node{{Role: RoleText, Value: text, States: node.States & Visible}}
	default:
		node.Children = children
	}
	return node, nil
}

func setAttribute(node *Node, name, value string) error {
	for _, state := range stateAttributes {
		if state.name != name {
			continue
		}
		if value != "true" && value != "false" {
			return fmt.Errorf("%s is %q, and must be true or false", name, value)
		}
		node.States &^= state.states
		if (value == "true") != state.inverted {
			node.States |= state.states
		}
		return nil
	}
	switch box := &node.Bounds; name {
	case "name":
		node.Name = value
	case "bare-name":
		node.BareName = value
	case "value":
		node.Value = value
	case "tag":
		node.Tag = value
	case "bounds":
		if _, err := fmt.Sscanf(value, "%d,%d %dx%d", &box.X, &box.Y, &box.Width, &box.Height); err != nil {
			return fmt.Errorf(`bounds is %q, and must look like "8,16 120x40"`, value)
		}
	default:
		node.Attributes = append(node.Attributes, Attribute{strings.TrimPrefix(unescapeName(name), ownPrefix), value})
	}
	return nil
}
