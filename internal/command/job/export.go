package job

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/backend"
	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/internal/export"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// Export returns recordings as a Playwright test, for a file in the folder. It starts no app.
func (j *Job) Export(recordings []Recording, folder string, withoutProperties bool) (string, error) {
	test := export.Test{
		Spec: j.Spec, Options: j.Settings.Device, IsFlag: j.flags.Given, Timeout: j.Settings.Verify.Timeout, RealClock: j.Settings.Verify.RealClock,
		WithoutProperties: withoutProperties, Folder: folder,
	}
	var errs []error
	for _, recording := range recordings {
		errs = append(errs, gen.Check(j.Spec, recording.Cases))
		for index, recorded := range recording.Cases {
			if at := slices.IndexFunc(recorded.Events(), spec.Event.IsDisturbed); at >= 0 {
				const message = "a disturbed event may rightly have several outcomes, which a Playwright test cannot assert; `guispec replay` runs it"
				errs = append(errs, &spec.Problem{Place: recorded.Entries[at].Place, Message: message})
			}
			name := strings.TrimSuffix(filepath.Base(cmp.Or(recording.File, "events")), filepath.Ext(recording.File))
			if recorded.Title == "" && len(recording.Cases) > 1 {
				recorded.Title = fmt.Sprint("string ", index+1)
			}
			recorded.Title = strings.TrimSuffix(name+": "+recorded.Title, ": ")
			test.Cases = append(test.Cases, recorded)
		}
	}
	model := j.Spec.NewModel(spec.Environment{})
	apps, err := j.apps(model)
	if err = errors.Join(append(errs, err, verifier.Wrong(test.Options.Check()))...); err != nil {
		return "", j.Spec.Masker().Error(err)
	}
	written, _ := model.Apps() // An app line that fails was replaced by a flag.
	test.IsServedElsewhere = j.isServedElsewhere(apps)
	for _, app := range apps {
		if !target.IsInBrowser(app.Address) {
			return "", verifier.Wrongf("Playwright drives only web pages, and the app is %s", j.Spec.Masker().Text(app.Address))
		}
		isServed := len(j.Spec.Outline().Preparations) > 0 && backend.IsFor(app.Address)
		test.Apps = append(test.Apps, export.App{App: app, IsGiven: !slices.Contains(written, app), IsServed: isServed})
	}
	text, err := export.Write(test)
	return text, j.Spec.Masker().Error(err)
}
