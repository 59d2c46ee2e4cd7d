package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/spec"
)

func fmtCommand() *cobra.Command {
	f := &formatter{}
	command := &cobra.Command{
		Use:   "fmt SPEC...",
		Short: "Lay specs out in place, keeping their comments",
		Long: "Lay specs out in place, keeping their comments, and list those that changed.\nA folder is searched for *.spec, and - is standard input to standard output.\n" +
			"Only white space changes: no line is joined or broken, and a file keeps its encoding and mode.\n" +
			"One with an unclosed string or bracket, or an unknown keyword, is left alone and exits 2.",
		Example:           "  guispec fmt todomvc.spec\n  guispec fmt --check specs/\n  guispec fmt - < draft.spec",
		Args:              takes(1, math.MaxInt),
		ValidArgsFunction: completeFiles("spec"),
		RunE: func(command *cobra.Command, arguments []string) error {
			var failures []error
			for _, argument := range arguments {
				paths, err := specsAt(argument)
				failures = append(failures, err)
				for _, path := range paths {
					if command.Context().Err() != nil {
						return errors.New("interrupted")
					}
					failures = append(failures, f.format(path))
				}
			}
			if err := errors.Join(failures...); err != nil || !f.foundUntidy {
				return err
			}
			return errDeparts
		},
	}
	command.Flags().BoolVar(&f.check, "check", false, "change nothing; list the files that would change, and exit 1 if there are any")
	return command
}

// specsAt gives the specs in a folder, or else the argument itself. It gives what it found even with an error.
func specsAt(argument string) (paths []string, err error) {
	if info, _ := os.Stat(argument); argument == "-" || info == nil || !info.IsDir() {
		return []string{argument}, nil
	}
	var failures []error
	err = fs.WalkDir(os.DirFS(argument), ".", func(inside string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(argument, inside); {
		case err != nil:
			failures = append(failures, unreadable(path, err))
		case inside != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.EqualFold(filepath.Ext(inside), ".spec"):
			paths = append(paths, path)
		}
		return nil
	})
	if paths == nil && failures == nil {
		return nil, unreadable(argument, errors.New("there is no .spec file in this folder"))
	}
	return paths, errors.Join(append(failures, err)...)
}

func unreadable(path string, err error) error {
	return &spec.Problem{Place: spec.Place{File: path}, Message: withoutPath(err).Error()}
}

// withoutPath gives the cause of an error of the file system, which may name a draft or a link's target.
func withoutPath(err error) error { return cmp.Or(errors.Unwrap(err), err) }

type formatter struct {
	check bool
	// foundUntidy says that a check met a spec that is not laid out.
	foundUntidy bool
}

func (f *formatter) format(path string) error {
	name, source := "<stdin>", os.Stdin
	if path != "-" {
		info, err := os.Stat(path)
		if err == nil && !info.Mode().IsRegular() {
			err = errors.New("this is not an ordinary file; give - to read standard input")
		}
		if err == nil {
			source, err = os.Open(path)
		}
		name = path
		if err != nil {
			return unreadable(path, err)
		}
	}
	laidOut, changed, err := spec.LayoutFile(name, source)
	// Windows cannot replace a file that is open.
	_ = source.Close()
	switch {
	case err != nil:
		return err
	case path == "-" && !f.check:
		_, err = os.Stdout.Write(laidOut)
		return err
	case !changed:
		return nil
	case f.check:
		f.foundUntidy = true
	default:
		if err := output.WriteFile(path, output.Text(string(laidOut))); err != nil {
			return err
		}
	}
	fmt.Println(reports.Harmless(name))
	return nil
}
