// Package playwright runs exported tests under @playwright/test.
package playwright

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/guispec/guispec/internal/lab"
)

// Outcome is what came of one test. Error is empty if it passed.
type Outcome struct{ File, Title, Error string }

const configuration = `module.exports = { workers: 1, reporter: "json", use: { launchOptions: { executablePath: %q, args: [%q] } } };`

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Run runs the tests in and under a scratch folder, on the installed Chromium.
func Run(folder string) (outcomes []Outcome, err error) {
	installed, err := lab.Install("@playwright/test@1.66.1")
	if err != nil {
		return nil, err
	}
	browser, err := exec.LookPath("chromium-headless-shell")
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(folder, "playwright.config.js"), fmt.Appendf(nil, configuration, browser, lab.LoopbackOnly), 0o666); err != nil {
		return nil, err
	}
	if err := os.Symlink(filepath.Dir(filepath.Dir(installed)), filepath.Join(folder, "node_modules")); err != nil {
		return nil, err
	}
	command := exec.Command("node", filepath.Join(installed, "cli.js"), "test")
	command.Dir, command.Stderr = folder, os.Stderr
	// It exits with 1 when a test fails, which the report tells.
	said, ended := command.Output()
	var report struct {
		Errors []struct{ Message string }
		Suites []struct {
			Specs []struct {
				File, Title string
				Tests       []struct {
					Results []struct {
						Status string
						Error  struct{ Message string }
					}
				}
			}
		}
	}
	if err := json.Unmarshal(said, &report); err != nil {
		return nil, errors.Join(ended, err)
	}
	if len(report.Errors) > 0 {
		return nil, errors.New(report.Errors[0].Message)
	}
	for _, suite := range report.Suites {
		for _, test := range suite.Specs {
			outcome := Outcome{File: test.File, Title: test.Title}
			if result := test.Tests[0].Results[0]; result.Status != "passed" {
				outcome.Error = result.Status + ": " + colours.ReplaceAllString(result.Error.Message, "")
			}
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes, nil
}
