package snapshot

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Collapse makes text Plain, trims it, and turns each run of white space in it into one space.
func Collapse(text string) string {
	var writer textWriter
	writer.write(text)
	return strings.TrimSuffix(string(writer.buffer), " ")
}

// WithoutDigits returns what stays of a label while a count in it changes.
func WithoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

// Text returns the visible text in and under the node, with white space collapsed.
func (n *Node) Text() string {
	if n.States.Has(Field) {
		return Collapse(n.Value)
	}
	var writer textWriter
	writer.node(n)
	return strings.TrimSuffix(string(writer.buffer), " ")
}

// textIndex holds a whole tree's text once, with each node's span of it in tree order.
type textIndex struct {
	whole string
	spans []span
}

type span struct{ from, to int }

func (t *Tree) textAt(position int32) string {
	t.textOnce.Do(func() {
		writer := textWriter{spans: make([]span, 0, len(t.index()))}
		writer.node(t.Root)
		t.text = textIndex{whole: string(writer.buffer), spans: writer.spans}
	})
	span := t.text.spans[position]
	return strings.Trim(t.text.whole[span.from:span.to], " ")
}

// textWriter collapses white space as it goes. It records spans unless that slice is nil.
type textWriter struct {
	buffer []byte
	spans  []span
}

func (w *textWriter) node(node *Node) {
	slot := len(w.spans)
	if w.spans != nil {
		w.spans = append(w.spans, span{from: len(w.buffer)})
	}
	apart := node.Role != RoleText && !node.States.Has(Inline)
	if apart {
		w.space()
	}
	if node.Role == RoleText && node.States.Has(Visible) {
		w.write(node.Value)
	}
	for _, child := range node.Children {
		w.node(child)
	}
	if apart {
		w.space()
	}
	if w.spans != nil {
		w.spans[slot].to = len(w.buffer)
	}
}

func (w *textWriter) space() {
	if last := len(w.buffer) - 1; last >= 0 && w.buffer[last] != ' ' {
		w.buffer = append(w.buffer, ' ')
	}
}

func (w *textWriter) write(text string) {
	for text = Plain(text); text != ""; {
		character, size := utf8.DecodeRuneInString(text)
		if unicode.IsSpace(character) {
			w.space()
		} else {
			w.buffer = append(w.buffer, text[:size]...)
		}
		text = text[size:]
	}
}

// Clip cuts a text to at most so many characters, the last of which is then an ellipsis.
func Clip(text string, most int) string {
	if most < 1 {
		return ""
	}
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
