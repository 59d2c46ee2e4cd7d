package job

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/guispec/guispec/features/phrases"
	"github.com/guispec/guispec/internal/command/backend"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// feature writes a failure as a scenario, and as a feature file for the folder. The
// spec and the app stand in the background, so that the scenario can be pasted elsewhere.
func (j *Job) feature(failure *verifier.Failure, folder string) (scenario, feature string) {
	mask := j.Spec.Masker().Text
	scenario = mask(phrases.Scenario(j.Spec, failure.Checks[0].Message, failure.Case.Events()))
	var text strings.Builder
	fmt.Fprintf(&text, "Feature: %s\n  Background:\n    Given the spec %s\n", filepath.Base(j.run.Spec), spec.Format(output.Relative(folder, j.run.Spec)))
	if app := j.Settings.App; app != "" && j.Spec.AppNames() == nil {
		fmt.Fprintf(&text, "    And the app %s\n", spec.Format(mask(appFrom(folder, app))))
	}
	return scenario, text.String() + "\n" + scenario
}

// appFor names the job's app as a file in the folder must.
func (j *Job) appFor(folder string) string {
	app := j.address()
	if j.Spec.Serves() && backend.IsFor(app.Address) {
		return j.run.App
	}
	if target.IsLocal(app.Address) && app.Address != "" && !filepath.IsAbs(app.Address) && app.Folder != "." {
		app.Address = app.Folder + string(filepath.Separator) + app.Address
	}
	return j.Spec.Masker().Text(cmp.Or(appFrom(folder, app.Address), j.run.App))
}

// appFrom names an app as a file in the folder must, and without a password.
func appFrom(folder, app string) string {
	path := backend.PathOf(app)
	if _, err := os.Stat(path); err == nil {
		return output.Relative(folder, path) + app[len(path):]
	}
	if address, err := url.Parse(app); err == nil && address.User != nil {
		return address.Redacted()
	}
	return app
}
