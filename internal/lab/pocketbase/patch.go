package main

import (
	"fmt"
	"io/fs"
	"strings"
	"testing/fstest"

	"github.com/pocketbase/pocketbase/core"
	"github.com/pocketbase/pocketbase/ui"
)

// bundle is the admin pages' minified script. Its name and the patches belong to the version in go.mod.
const bundle = "assets/index-CoHdRlVj.js"

// patchPage gives a fault that replaces one piece of the bundle. It fails unless the piece is there exactly once.
func patchPage(healthy, faulty string) func(core.App) error {
	return func(core.App) error {
		script, err := fs.ReadFile(ui.DistDirFS, bundle)
		if err != nil {
			return err
		}
		if count := strings.Count(string(script), healthy); count != 1 {
			return fmt.Errorf("%s holds %q %d times, and a patch needs it once", bundle, healthy, count)
		}
		ui.DistDirFS = patched{ui.DistDirFS, []byte(strings.Replace(string(script), healthy, faulty, 1))}
		return nil
	}
}

// patched is the admin pages with another bundle.
type patched struct {
	stock  fs.FS
	script []byte
}

func (pages patched) Open(name string) (fs.File, error) {
	if name == bundle {
		return fstest.MapFS{bundle: {Data: pages.script}}.Open(name)
	}
	return pages.stock.Open(name)
}
