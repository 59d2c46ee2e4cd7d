package android

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/guispec/guispec/internal/textfile"
	"github.com/guispec/guispec/snapshot"
)

// ErrNoDump says that a file is not an Android dump at all.
var ErrNoDump = errors.New("this is not an Android dump: it has no <hierarchy> element")

var (
	firstTagPattern  = regexp.MustCompile(`<[\pL_][^\s/>]*.?`)
	complaintPattern = regexp.MustCompile(`(?m)^ERROR: .*`)
)

func isMarkup(source string) bool { return strings.HasPrefix(strings.TrimSpace(source), "<") }

// ReadDump converts what `uiautomator dump` or Appium's page source gave. The app is
// the package with the largest window. Errors start with the name and a line number.
func ReadDump(name string, content []byte) (*snapshot.Tree, error) {
	content, err := io.ReadAll(textfile.NewReader(bytes.NewReader(content)))
	if err != nil {
		return nil, fmt.Errorf("%s:1: %w", name, err)
	}
	source := string(content)
	if complaint := complaintPattern.FindStringIndex(source); complaint != nil && !isMarkup(source) && !rootPattern.MatchString(source) {
		return nil, fmt.Errorf("%s:%d: uiautomator wrote no dump, only %q; try again while the screen is still",
			name, 1+strings.Count(source[:complaint[0]], "\n"), strings.TrimSpace(source[complaint[0]:complaint[1]]))
	}
	// What a tool printed before the dump may look like tags, as <init> in a stack trace does.
	if !rootPattern.MatchString(source+" ") || isMarkup(source) && !rootPattern.MatchString(firstTagPattern.FindString(source)+" ") {
		return nil, fmt.Errorf("%s:1: %w", name, ErrNoDump)
	}
	s, err := readScreen(source, "")
	if err == nil && len(s.windows) == 0 {
		err = errors.New("the dump shows no window; save it again with the app on the screen")
	}
	if err != nil {
		offset := 0
		if fault, placed := errors.AsType[*sourceError](err); placed {
			offset = fault.offset
		}
		before := source[:offset]
		return nil, fmt.Errorf("%s:%d:%d: %w", name, 1+strings.Count(before, "\n"), offset-strings.LastIndex(before, "\n"), err)
	}
	return &snapshot.Tree{URL: "android:" + s.windows[0].owner(), Root: s.root}, nil
}
