package desktop

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/shlex"

	"github.com/guispec/guispec/mapper"
)

// Check reports what is wrong with the command. It is split into words as a shell would, but nothing in it is expanded.
func Check(options mapper.Options) error {
	_, err := words(options.App)
	return err
}

func words(command string) ([]string, error) {
	words, err := shlex.Split(command)
	if err != nil {
		return nil, fmt.Errorf("the command %q has a quote or a backslash that is not closed", command)
	}
	if len(words) == 0 || words[0] == "" {
		return nil, errors.New("the command is empty; write one such as desktop:galculator")
	}
	return words, nil
}

// findProgram returns the command's words, with the full path of its program first.
func findProgram(o mapper.Options) ([]string, error) {
	words, err := words(o.App)
	if err != nil {
		return nil, err
	}
	name := words[0]
	if !strings.Contains(name, "/") {
		if words[0], err = exec.LookPath(name); err != nil {
			return nil, fmt.Errorf("the program %s was not found: install it, or give its path, such as desktop:./%s", name, name)
		}
		return words, nil
	}
	if !filepath.IsAbs(name) {
		if words[0], err = filepath.Abs(filepath.Join(o.Folder, name)); err != nil {
			return nil, err
		}
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		return nil, fmt.Errorf("the program %s is missing or not executable: build it, or correct its path", words[0])
	}
	return words, nil
}
