package snapshot

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/antchfx/xpath"
)

// xpathPiecePattern finds string literals, and parameters outside them.
var xpathPiecePattern = regexp.MustCompile(`"[^"]*"|'[^']*'|` + placeholderPattern.String())

func xpathValue(value string) string {
	if integerPattern.MatchString(value) {
		return value
	}
	return xpathString(value)
}

// xpathString quotes any text, though XPath has no escapes.
func xpathString(text string) string {
	if !strings.Contains(text, "'") {
		return "'" + text + "'"
	}
	return "concat('" + strings.ReplaceAll(text, "'", `', "'", '`) + "')"
}

type xpathQuery struct {
	// A compiled expression keeps state while it runs.
	mutex      sync.Mutex
	expression *xpath.Expr
	fault      atomic.Pointer[string]
}

func compileXPath(source string) (query *xpathQuery, err error) {
	defer func() {
		if reason := recover(); reason != nil {
			err = fmt.Errorf("%v", reason)
		}
		if err != nil {
			query, err = nil, fmt.Errorf("bad XPath %q: %w", source, err)
		}
	}()
	if _, err := xpath.Compile(source); err != nil {
		return nil, err
	}
	// The library stops quietly at what it does not understand. Brackets make it read to the end.
	depth := 0
	for _, character := range xpathPiecePattern.ReplaceAllString(source, "") {
		depth += strings.Count("([", string(character)) - strings.Count(")]", string(character))
		if depth < 0 {
			return nil, errors.New("a bracket closes that was not opened")
		}
	}
	if _, err := xpath.Compile("(" + source + ")"); err != nil {
		return nil, errors.New("there is something after its end")
	}
	expression := xpath.MustCompile(source)
	empty := &Tree{Root: &Node{Role: "document"}}
	if _, isNodes := expression.Evaluate(newCursor(empty, -1)).(*xpath.NodeIterator); !isNodes {
		return nil, errors.New("it gives a value, not widgets")
	}
	return &xpathQuery{expression: xpath.MustCompile(source)}, nil
}

// positions evaluates the query with scope as its context node.
func (q *xpathQuery) positions(tree *Tree, scope int32) (positions []int32) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	// The library panics where a function meets a value of the wrong kind.
	defer func() {
		if reason := recover(); reason != nil {
			q.fault.CompareAndSwap(nil, new(fmt.Sprint(reason)))
			positions = nil
		}
	}()
	for found := q.expression.Select(newCursor(tree, scope)); found.MoveNext(); {
		if at, isCursor := found.Current().(*cursor); isCursor && at.position >= 0 && at.NodeType() == xpath.ElementNode {
			positions = append(positions, at.position)
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

// Places of a cursor above the tree's own nodes.
const (
	atSnapshot = -1
	atDocument = -2
)

// cursor walks a tree as if it were its XML, without writing any.
type cursor struct {
	tree     *Tree
	position int32
	// inText is set on the characters of the element at position.
	inText bool
	// attributes are the remaining ones while the cursor is on the first of them.
	attributes []Attribute
}

func newCursor(tree *Tree, scope int32) *cursor {
	tree.index()
	if scope < 0 {
		scope = atDocument
	}
	return &cursor{tree: tree, position: scope}
}

func (c *cursor) node() *Node { return c.tree.entries[c.position].node }

func (c *cursor) NodeType() xpath.NodeType {
	switch {
	case c.attributes != nil:
		return xpath.AttributeNode
	case c.inText:
		return xpath.TextNode
	case c.position == atDocument:
		return xpath.RootNode
	}
	return xpath.ElementNode
}

func (c *cursor) LocalName() string {
	switch {
	case c.attributes != nil:
		return c.attributes[0].Name
	case c.inText || c.position == atDocument:
		return ""
	case c.position == atSnapshot:
		return rootElement
	}
	return escapeName(c.node().Role)
}

func (c *cursor) Prefix() string { return "" }

func (c *cursor) Value() string {
	if c.attributes != nil {
		return Plain(c.attributes[0].Value)
	}
	if len(c.tree.entries) == 0 {
		return ""
	}
	var text strings.Builder
	from := max(c.position, 0)
	for _, entry := range c.tree.entries[from:c.tree.entries[from].end] {
		if entry.node.Role == RoleText {
			text.WriteString(entry.node.Value)
		}
	}
	return Plain(text.String())
}

// Identity spares the library from counting the siblings of a node and of its ancestors, each time that it drops duplicates.
func (c *cursor) Identity() uint64 {
	within := 2 * len(c.attributes)
	if c.inText {
		within = 1
	}
	return uint64(c.position-atDocument)<<32 | uint64(within)
}

func (c *cursor) Copy() xpath.NodeNavigator {
	duplicate := *c
	return &duplicate
}

func (c *cursor) MoveToRoot() { *c = cursor{tree: c.tree, position: atDocument} }

func (c *cursor) MoveToParent() bool {
	switch {
	case c.attributes != nil || c.inText:
		c.attributes, c.inText = nil, false
	case c.position == atDocument:
		return false
	case c.position == atSnapshot:
		c.position = atDocument
	default:
		c.position = c.tree.entries[c.position].parent
	}
	return true
}

func (c *cursor) MoveToNextAttribute() bool {
	var remaining []Attribute
	switch {
	case c.attributes != nil:
		remaining = c.attributes[1:]
	case c.inText || c.position == atDocument:
	case c.position == atSnapshot:
		remaining = treeAttributes(c.tree)
	default:
		remaining = nodeAttributes(c.node())
	}
	if len(remaining) > 0 {
		c.attributes = remaining
	}
	return len(remaining) > 0
}

func (c *cursor) MoveToChild() bool {
	switch {
	case c.attributes != nil || c.inText:
		return false
	case c.position == atDocument:
		c.position = atSnapshot
	case c.position == atSnapshot:
		if len(c.tree.entries) == 0 {
			return false
		}
		c.position = 0
	case ownText(c.node()) != "":
		c.inText = true
	case len(c.node().Children) > 0:
		c.position++
	default:
		return false
	}
	return true
}

// parent returns the position of the element that holds this one and its siblings.
func (c *cursor) parent() (int32, bool) {
	if c.attributes != nil || c.inText || c.position <= 0 {
		return 0, false
	}
	return c.tree.entries[c.position].parent, true
}

func (c *cursor) MoveToFirst() bool {
	parent, found := c.parent()
	if !found || c.position == parent+1 {
		return false
	}
	c.position = parent + 1
	return true
}

func (c *cursor) MoveToNext() bool {
	parent, found := c.parent()
	if !found || c.tree.entries[c.position].end == c.tree.entries[parent].end {
		return false
	}
	c.position = c.tree.entries[c.position].end
	return true
}

func (c *cursor) MoveToPrevious() bool {
	parent, found := c.parent()
	if !found || c.position == parent+1 {
		return false
	}
	for c.position--; c.tree.entries[c.position].parent != parent; {
		c.position = c.tree.entries[c.position].parent
	}
	return true
}

func (c *cursor) MoveTo(other xpath.NodeNavigator) bool {
	target, isCursor := other.(*cursor)
	if isCursor {
		*c = *target
	}
	return isCursor
}
