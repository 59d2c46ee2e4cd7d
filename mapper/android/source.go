package android

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/guispec/guispec/snapshot"
)

// element is a tag of a page source.
type element struct {
	name       string
	attributes map[string]string
	children   []*element
	// offset is where the tag starts.
	offset int
}

func (e *element) is(flag string) bool { return e.attributes[flag] == "true" }

// sourceError is a fault at an offset of a page source.
type sourceError struct {
	offset  int
	message string
}

func (e *sourceError) Error() string { return e.message }

// scanner reads the XML that Android writes, which encoding/xml refuses: a tag is named
// by a class, whatever its characters, and text may hold controls and halves of surrogate pairs.
type scanner struct {
	text     string
	offset   int
	elements int
}

var rootPattern = regexp.MustCompile(`<(hierarchy|displays)[\s/>]`)

// parseSource reads the root element. What the tools print around it is left out.
func parseSource(text string) (*element, error) {
	start := rootPattern.FindStringIndex(text)
	if start == nil {
		return nil, &sourceError{0, "there is no <hierarchy> element"}
	}
	s := &scanner{text: text, offset: start[0]}
	root, err := s.element(1)
	if more := rootPattern.FindStringIndex(text[s.offset:]); err == nil && more != nil {
		return nil, &sourceError{s.offset + more[0], "a second dump starts here; keep one in a file"}
	}
	return root, err
}

func (s *scanner) fail(format string, arguments ...any) error {
	return &sourceError{s.offset, fmt.Sprintf(format, arguments...)}
}

// skip passes over the prefix if it comes next.
func (s *scanner) skip(prefix string) bool {
	found := strings.HasPrefix(s.text[s.offset:], prefix)
	if found {
		s.offset += len(prefix)
	}
	return found
}

// until returns the text up to one of the characters, or up to the end.
func (s *scanner) until(characters string) string {
	rest := s.text[s.offset:]
	if length := strings.IndexAny(rest, characters); length >= 0 {
		rest = rest[:length]
	}
	s.offset += len(rest)
	return rest
}

const spaces = " \t\r\n"

func (s *scanner) skipSpaces() {
	s.offset = len(s.text) - len(strings.TrimLeft(s.text[s.offset:], spaces))
}

func (s *scanner) element(depth int) (*element, error) {
	// A view may gain a run of text, and the tree a root.
	s.elements++
	if s.elements >= snapshot.MaxNodes/2 || depth >= snapshot.MaxDepth-1 {
		return nil, s.fail("a dump may have fewer than %d views, nested less than %d deep", snapshot.MaxNodes/2, snapshot.MaxDepth-1)
	}
	e := &element{attributes: map[string]string{}, offset: s.offset}
	s.skip("<")
	e.name = s.until(spaces + "/><")
	for {
		s.skipSpaces()
		if s.skip("/>") {
			return e, nil
		}
		if s.skip(">") {
			return e, s.content(e, depth)
		}
		if err := s.attribute(e); err != nil {
			return nil, err
		}
	}
}

func (s *scanner) attribute(e *element) error {
	name := s.until(spaces + "=/><")
	s.skipSpaces()
	assigned := s.skip("=")
	s.skipSpaces()
	quote := s.text[s.offset:min(s.offset+1, len(s.text))]
	if quote != "" && (!assigned || quote != `"` && quote != "'") {
		return s.fail("<%s> has a broken attribute", e.name)
	}
	s.skip(quote)
	value := s.until(quote)
	if quote == "" || !s.skip(quote) {
		return s.fail("the dump ends inside <%s>", e.name)
	}
	e.attributes[name] = unescape(value)
	return nil
}

func (s *scanner) content(e *element, depth int) error {
	for {
		s.until("<")
		switch {
		case s.offset == len(s.text):
			return s.fail("the dump ends before </%s>", e.name)
		case s.skip("<!--"):
			comment, _, _ := strings.Cut(s.text[s.offset:], "-->")
			s.offset += len(comment)
		case s.skip("</"):
			name := strings.TrimRight(s.until("><"), spaces)
			if !s.skip(">") || name != e.name {
				return s.fail("expected </%s>", e.name)
			}
			return nil
		default:
			child, err := s.element(depth + 1)
			if err != nil {
				return err
			}
			e.children = append(e.children, child)
		}
	}
}

var (
	referencePattern = regexp.MustCompile(`&(?:amp|lt|gt|quot|apos);|(?:&#(?:[0-9]{1,7}|x[0-9a-fA-F]{1,6});)+`)
	entities         = map[string]string{"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": `"`, "&apos;": "'"}
)

func unescape(value string) string {
	if strings.Contains(value, "&") {
		value = referencePattern.ReplaceAllStringFunc(value, func(references string) string {
			if character, named := entities[references]; named {
				return character
			}
			var units []uint16
			for _, digits := range strings.FieldsFunc(references, func(character rune) bool { return strings.ContainsRune("&#;", character) }) {
				base := 10
				if digits[0] == 'x' {
					digits, base = digits[1:], 16
				}
				if code, _ := strconv.ParseInt(digits, base, 32); code <= 0xFFFF {
					units = append(units, uint16(code))
				} else {
					units = utf16.AppendRune(units, rune(code))
				}
			}
			return string(utf16.Decode(units))
		})
	}
	return strings.ToValidUTF8(value, "\uFFFD")
}
