package job

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/internal/explore/apk"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

// androidPackage returns the app's package, or "" if it is not one Android app.
func (j *Job) androidPackage() string {
	if name, isAndroid := strings.CutPrefix(j.address().Address, "android:"); isAndroid && len(j.Spec.AppNames()) < 2 {
		return name
	}
	return ""
}

// readGraph gives an Android exploration its graph and its totals, from an APK or a graph's file if the path names one.
func (j *Job) readGraph(path string, options *explore.Options) error {
	options.Package = j.androidPackage()
	options.Visit = func(measure reach.Measure, item string) (flow.ID, bool) {
		return apk.Visit(options.Graph, measure, item)
	}
	switch {
	case path == "":
		return nil
	case options.Package == "":
		return errors.New("--graph is for an android: app; a page's graph grows as it runs")
	case strings.EqualFold(filepath.Ext(path), ".json"):
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		options.Graph, err = flow.Read(path, file)
		return err
	}
	app, err := apk.Read(path)
	switch {
	case err != nil:
		return err
	case app.Package != options.Package:
		return fmt.Errorf("%s holds the app %s, and not %s", path, app.Package, options.Package)
	case app.Instrumented && app.Tag != reach.AndroLogTag:
		return fmt.Errorf("%s logs under the tag %q; instrument it with the tag %s", path, app.Tag, reach.AndroLogTag)
	}
	options.Graph, options.Visit = app.Graph, app.Visit
	for _, measure := range reach.Measures() {
		// Of an app with no probes, only the activities can be seen to run.
		if total, known := app.Totals[measure]; known && (app.Instrumented || measure == reach.Screens) {
			options.Record.Group(measure, "", false).Total, options.Record.Group(measure, "", true).Total = total.Own, total.Library
		}
	}
	return nil
}

const adbRemedy = "move it away, or name another file with --adb"

// ExportADB has the run's strings written to a file as adb commands.
func (j *Job) ExportADB(path string) error {
	if j.androidPackage() == "" {
		return verifier.Wrongf("--adb is for one android: app")
	}
	j.adbFile = path
	return output.CheckFree(path, adbRemedy)
}

// writeADB writes each failure of an Android app as a script, and all strings where that was asked for.
func (j *Job) writeADB(folder *output.Folder, result *verifier.Result) (err error) {
	for _, failure := range result.Failures {
		if j.androidPackage() != "" && failure.File != "" {
			file := filepath.Join("adb", strings.TrimSuffix(filepath.Base(failure.File), ".events")+".sh")
			_, unwritten := folder.WriteBeside(file, func(script io.Writer) error { return reports.Script(script, failure.Steps) })
			err = cmp.Or(err, unwritten)
		}
	}
	if j.adbFile == "" || len(result.Strings) == 0 {
		return err
	}
	var all [][]verifier.Step
	for _, ran := range result.Strings {
		all = append(all, ran.Steps)
	}
	return cmp.Or(err, output.Replace(j.adbFile, adbRemedy, func(script io.Writer) error { return reports.Script(script, all...) }))
}
