package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/guispec/guispec/internal/command/output"
)

const formatRemedy = "move it away, or name another file in --format"

// formatFiles returns the files that godog's formatters are to write.
func formatFiles(formats string) (files []string) {
	for format := range strings.SplitSeq(formats, ",") {
		if file := formatFile(format); file != "" {
			files = append(files, file)
		}
	}
	return files
}

// formatFile returns "" for a formatter with no file, or with one that the run will refuse.
func formatFile(format string) string {
	_, file, _ := strings.Cut(format, ":")
	if ending := filepath.Ext(file); ending == ".feature" || ending == ".spec" {
		return ""
	}
	return file
}

// withFormatFiles runs features with formatters that write to drafts, since godog
// would replace any file. It then puts each in place, and returns what kept it from that.
func withFormatFiles(formats string, run func(formats string)) error {
	if formatFiles(formats) == nil {
		run(formats)
		return nil
	}
	folder, err := os.MkdirTemp("", "guispec-formats-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	draftOf := func(index int) string { return filepath.Join(folder, strconv.Itoa(index)) }
	drafted, files := strings.Split(formats, ","), map[int]string{}
	for index, format := range drafted {
		if file := formatFile(format); file != "" {
			files[index], drafted[index] = file, strings.TrimSuffix(format, file)+draftOf(index)
			err = cmp.Or(err, output.CheckFree(file, formatRemedy))
		}
	}
	if err != nil {
		return err
	}
	run(strings.Join(drafted, ","))
	for index, file := range files {
		// A run that was refused has written none.
		if content, missing := os.ReadFile(draftOf(index)); missing == nil {
			err = cmp.Or(err, output.Replace(file, formatRemedy, output.Text(string(content))))
		}
	}
	return err
}
