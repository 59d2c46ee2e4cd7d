package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/verifier"
)

// destination is what -o and --force say. An empty path, or "-", is standard output.
type destination struct {
	path  string
	force bool
}

func (d *destination) offer(command *cobra.Command, usage string) {
	command.Flags().StringVarP(&d.path, "output", "o", "", usage)
	command.Flags().BoolVar(&d.force, "force", false, "replace the file even if guispec did not write it, or it has changed since")
}

// check refuses, with --force too, to write over what the command reads. An input may be a local app.
func (d *destination) check(inputs ...string) error {
	if strings.HasSuffix(d.path, ".spec") {
		return verifier.Wrongf("-o %s would put something other than a spec in a .spec file; choose another name", d.path)
	}
	return checkUnread(d.path, inputs...)
}

func checkUnread(path string, inputs ...string) error {
	for _, input := range inputs {
		input = afterPath.ReplaceAllString(input, "")
		if input != "" && (output.IsSameFile(input, path) || output.IsSameFile(filepath.Join(input, "index.html"), path)) {
			return verifier.Wrongf("-o %s would replace the file that is read; choose another name", path)
		}
	}
	return nil
}

func (d *destination) write(write func(io.Writer) error) error {
	switch {
	case d.path == "" || d.path == "-":
		return write(os.Stdout)
	case d.force:
		return output.Force(d.path, write)
	}
	return output.Replace(d.path, "name another file with -o, or replace it with --force", write)
}
