package target

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/verifier"
)

func TestWebDriverRefusesWhatItCannotHonour(t *testing.T) {
	file := filepath.Join(t.TempDir(), "capabilities.json")
	if err := os.WriteFile(file, []byte("{}"), 0o666); err != nil {
		t.Fatal(err)
	}
	for name, options := range map[string]mapper.Options{
		"--capabilities": {CapabilitiesFile: file},
		"--device":       {Browser: "firefox", Device: "phone"},
		"--attach":       {Browser: "firefox", Attach: "9222"},
		"--webdriver":    {Server: "ftp://127.0.0.1"},
	} {
		_, err := Open(t.Context(), "http://127.0.0.1/", "", options)
		if _, wrong := errors.AsType[*verifier.InputError](err); !wrong || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want an input error that names %s", err, name)
		}
	}
}
