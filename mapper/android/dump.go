package android

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/guispec/guispec/snapshot"
)

// ErrNoDump says that a file is not an Android dump at all.
var ErrNoDump = errors.New("this is not an Android dump: it has no <hierarchy> element")

var firstTagPattern = regexp.MustCompile(`<[\pL_][^\s/>]*.?`)

// ReadDump converts what `uiautomator dump` or Appium's page source gave. The app is
// the package with the largest window. Errors start with the name and a line number.
func ReadDump(name string, content []byte) (*snapshot.Tree, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, fmt.Errorf("%s:1: %w", name, err)
	}
	source := string(content)
	if complaint, _, _ := strings.Cut(source, "\n"); strings.HasPrefix(complaint, "ERROR: ") && !rootPattern.MatchString(source) {
		return nil, fmt.Errorf("%s:1: uiautomator wrote no dump, only %q; try again while the screen is still", name, strings.TrimSpace(complaint))
	}
	if !rootPattern.MatchString(firstTagPattern.FindString(source) + " ") {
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
