package apk

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/explore/reach"
)

// App is what an APK tells of an app.
type App struct {
	Package string
	Graph   *flow.Graph
	// Totals are the denominators of coverage. An instrumented app has those of the measures that it logs,
	// and they count the distinct lines that it can write. A plain one has all but statements and controls.
	Totals map[reach.Measure]Total
	// Instrumented says that the app holds AndroLog's probes, and Tag is the logcat tag that they use.
	Instrumented bool
	Tag          string
	Census       Census

	// shown holds the statements that a probe shows to have run.
	shown map[probeID][]flow.ID
}

// Total counts things in the app's own code, and in its libraries.
type Total struct{ Own, Library int }

// Census counts what the manifest and the DEX files hold, with libraries and instrumentation.
type Census struct {
	Activities, Classes int
	// Methods are those that have code.
	Methods     int
	InvokeSites int
}

// Read reads an APK. An error names the file, and the entry if one is at fault.
func Read(path string) (*App, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, fmt.Errorf("%s is a folder, not an APK", path)
	}
	// An app in which no class counts as a library needs about 50 times its size.
	app, err := read(file, info.Size(), min(500*info.Size()+16<<20, 8<<30))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return app, nil
}

func read(file io.ReaderAt, size, allowance int64) (*App, error) {
	entries, err := openArchive(file, size)
	if err != nil {
		return nil, err
	}
	if !entries.has("AndroidManifest.xml") && entries.has("BundleConfig.pb") {
		return nil, errors.New("it is an app bundle; make an APK of it with `bundletool build-apks --mode=universal`")
	}
	declared, err := parseEntry(entries, "AndroidManifest.xml", parseManifest)
	if err != nil {
		return nil, err
	}
	work := &budget{left: allowance}
	code, err := readProgram(entries, declared, work)
	if err != nil {
		return nil, err
	}
	views, err := readResources(entries, work)
	if err != nil {
		return nil, err
	}
	facts := trace(code, views)
	controls, err := findControls(code, views, facts)
	if err != nil {
		return nil, err
	}
	app := &App{Package: declared.appPackage, Census: code.census, Totals: code.totals}
	if len(code.log.items) > 0 {
		app.Instrumented, app.Tag, app.Totals = true, code.log.tag, code.log.totals(declared.appPackage)
	}
	app.Graph, app.shown = draw(code, facts, controls)
	if work.left < 0 {
		return nil, errors.New("its code and layouts unfold to a graph that is too large to build")
	}
	return app, nil
}

// budget bounds the analysis, which a small file could otherwise make quadratic. It counts bytes, or steps.
type budget struct{ left int64 }

// spend reports whether to go on.
func (b *budget) spend(amount int) bool {
	b.left -= int64(amount)
	return b.left >= 0
}

func count(totals map[reach.Measure]Total, measure reach.Measure, library bool) {
	total := totals[measure]
	if library {
		total.Library++
	} else {
		total.Own++
	}
	totals[measure] = total
}
