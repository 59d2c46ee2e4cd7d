//go:build unix && drafts

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	fencePattern = regexp.MustCompile("(?ms)^```(\\w+)\\n(.*?)^```$")
	exitsPattern = regexp.MustCompile(`(?m)^(.*?) +# exits (\d)$`)
)

// TestTutorial runs each sh block. Every line of a text block must be in what the block before it printed, and of a spec block in the draft.
func TestTutorial(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	folder, printed, ran := t.TempDir(), "", 0
	for _, block := range fencePattern.FindAllStringSubmatch(string(manual), -1) {
		if block[1] == "sh" {
			shell := exec.CommandContext(t.Context(), "sh", "-e", "-c", exitsPattern.ReplaceAllString(block[2], `code=0; $1 || code=$$?; test $$code = $2`))
			shell.Dir = folder
			output, err := shell.CombinedOutput()
			printed, ran = string(output), ran+1
			if err != nil {
				t.Fatalf("%s\n%v\n%s", block[2], err, output)
			}
			continue
		}
		within := printed
		if block[1] == "spec" {
			draft, _ := os.ReadFile(filepath.Join(folder, "basket.spec"))
			within = string(draft)
		}
		for line := range strings.Lines(block[2]) {
			// The figures, and the items that happened to be chosen, differ from run to run. An ellipsis stands for what is left out.
			pattern := regexp.MustCompile(`[0-9][0-9,.]*( m?s)?|"[^"]*"|…`).ReplaceAllStringFunc(regexp.QuoteMeta(strings.Join(strings.Fields(line), " ")), func(string) string { return ".+" })
			if !regexp.MustCompile(pattern).MatchString(strings.Join(strings.Fields(within), " ")) {
				t.Errorf("the tutorial shows %q, which is not in:\n%s", line, within)
			}
		}
	}
	if ran < 6 {
		t.Errorf("only %d blocks ran", ran)
	}
}
