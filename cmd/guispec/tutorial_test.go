//go:build unix

package main

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

var (
	fencePattern   = regexp.MustCompile("(?ms)^```(\\w*)\\n(.*?)^```$")
	exitsPattern   = regexp.MustCompile(`(?m)^(.*?) +# exits (\d)$`)
	callPattern    = regexp.MustCompile(`(?m)^[ -]*(?:run: )?guispec (.*)$`)
	codePattern    = regexp.MustCompile("`[^`\n]*`")
	linkPattern    = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	headingPattern = regexp.MustCompile(`(?m)^#+ (.*)$`)
	// varyingPattern matches what differs from run to run: figures, and the items that happened to be chosen. An ellipsis stands for what is left out.
	varyingPattern = regexp.MustCompile(`[0-9][0-9,.]*( m?s)?|"[^"]*"|…`)
)

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// eachPage runs a subtest for every page of the manual.
func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	t.Helper()
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found the pages %q: %v", pages, err)
	}
	for _, path := range append(pages, "../../README.md", "../../CHANGELOG.md") {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, readPage(t, path)) })
	}
}

// TestTutorial follows the tutorial. A spec block is added to basket.spec, an sh block runs, and every line of a text block must be in what that printed.
func TestTutorial(t *testing.T) {
	t.Parallel()
	folder, written, printed, ran := t.TempDir(), "", "", 0
	for _, block := range fencePattern.FindAllStringSubmatch(readPage(t, "../../docs/tutorial.md"), -1) {
		switch block[1] {
		case "spec":
			written += block[2]
			if err := os.WriteFile(filepath.Join(folder, "basket.spec"), []byte(written), 0o600); err != nil {
				t.Fatal(err)
			}
		case "sh":
			shell := exec.CommandContext(t.Context(), "sh", "-e", "-c", exitsPattern.ReplaceAllString(block[2], `code=0; $1 || code=$$?; test $$code = $2`))
			shell.Dir = folder
			output, err := shell.CombinedOutput()
			printed, ran = string(output), ran+1
			if err != nil {
				t.Fatalf("%s\n%v\n%s", block[2], err, output)
			}
		default:
			for line := range strings.Lines(block[2]) {
				pattern := varyingPattern.ReplaceAllString(regexp.QuoteMeta(strings.Join(strings.Fields(line), " ")), ".+")
				if !regexp.MustCompile(pattern).MatchString(strings.Join(strings.Fields(printed), " ")) {
					t.Errorf("the tutorial shows %q, which is not in:\n%s", line, printed)
				}
			}
		}
	}
	if ran < 6 {
		t.Errorf("only %d blocks ran", ran)
	}
}

// A spec block is a whole spec, or goes on from the one above it. A block must name its language, so that no spec is passed over.
func TestManualsSpecsAndEventsLoad(t *testing.T) {
	t.Setenv("PASSWORD", "correct horse")
	t.Setenv("OTP", "JBSWY3DPEHPK3PXP")
	eachPage(t, func(t *testing.T, _, text string) {
		above := ""
		for _, block := range fencePattern.FindAllStringSubmatch(text, -1) {
			switch block[1] {
			case "":
				t.Errorf("this block names no language, such as spec, sh or text:\n%s", block[2])
			case "events":
				if _, err := gen.Parse("block.events", block[2]); err != nil {
					t.Error(err)
				}
			case "spec":
				if _, err := spec.Parse("page.spec", above+block[2]); err == nil {
					above += block[2]
				} else if _, alone := spec.Parse("block.spec", block[2]); alone == nil {
					above = block[2]
				} else {
					t.Errorf("%s\nalone: %v\nafter the blocks above: %v", block[2], alone, err)
				}
			}
		}
	})
}

// With --help at its end, a call is parsed and does nothing.
func TestManualsCallsAreAccepted(t *testing.T) {
	t.Parallel()
	eachPage(t, func(t *testing.T, _, text string) {
		for _, block := range fencePattern.FindAllStringSubmatch(text, -1) {
			if block[1] != "sh" && block[1] != "yaml" {
				continue
			}
			for _, line := range callPattern.FindAllStringSubmatch(block[2], -1) {
				words, err := shlex.Split(line[1])
				if err != nil {
					t.Fatalf("%s: %v", line[0], err)
				}
				if end := slices.IndexFunc(words, func(word string) bool { return word == "|" || word == "&&" }); end >= 0 {
					words = words[:end]
				}
				if output, err := exec.CommandContext(t.Context(), "guispec", append(words, "--help")...).CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", line[0], err, output)
				}
			}
		}
	})
}

// anchors returns those that GitHub gives a page's headings.
func anchors(page string) []string {
	var all []string
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range headingPattern.FindAllStringSubmatch(fencePattern.ReplaceAllString(page, ""), -1) {
		all = append(all, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return all
}

func TestManualsLinksResolve(t *testing.T) {
	t.Parallel()
	eachPage(t, func(t *testing.T, path, text string) {
		prose := codePattern.ReplaceAllString(fencePattern.ReplaceAllString(text, ""), "")
		for _, match := range linkPattern.FindAllStringSubmatch(prose, -1) {
			link, err := url.Parse(match[1])
			if err != nil {
				t.Fatal(err)
			}
			if link.IsAbs() {
				continue
			}
			target := path
			if link.Path != "" {
				target = filepath.Join(filepath.Dir(path), link.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", link, err)
			} else if link.Fragment != "" && !slices.Contains(anchors(readPage(t, target)), link.Fragment) {
				t.Errorf("%s: the page has no such heading", link)
			}
		}
	})
}
