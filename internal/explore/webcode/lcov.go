package webcode

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/guispec/guispec/verifier"
)

// File is one of the app's own sources.
type File struct {
	// Covered counts its statements.
	verifier.Covered

	functions []*function
	// missed are the statements that never ran.
	missed []*statement
	// lines holds the highest count of the statements that start on each line.
	lines map[int]int
}

// Files returns the app's own sources by name.
func (m *Meter) Files() []*File {
	files := map[*source]*File{}
	fileOf := func(t *tally) *File {
		if files[t.source] == nil {
			files[t.source] = &File{Covered: verifier.Covered{Name: t.source.name}, lines: map[int]int{}}
		}
		return files[t.source]
	}
	for _, p := range m.order {
		for _, own := range p.functions[1:] {
			if !own.source.isLibrary {
				fileOf(own.tally).functions = append(fileOf(own.tally).functions, own)
			}
		}
		for _, own := range p.statements {
			if !own.source.isLibrary {
				file := fileOf(own.tally)
				file.Reached, file.Total, file.lines[own.line] = file.Reached+min(own.count, 1), file.Total+1, max(file.lines[own.line], own.count)
				if own.count == 0 {
					file.missed = append(file.missed, own)
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(files), func(a, b *File) int { return cmp.Compare(a.Name, b.Name) })
}

var oneField = strings.NewReplacer("\n", " ", "\r", " ", ",", " ")

// WriteLCOV writes the coverage of the app's own sources as an LCOV tracefile.
func (m *Meter) WriteLCOV(output io.Writer) error {
	writer := bufio.NewWriter(output)
	for _, file := range m.Files() {
		fmt.Fprintf(writer, "TN:\nSF:%s\n", strings.NewReplacer("\n", " ", "\r", " ").Replace(file.Name))
		hit, taken := 0, map[string]int{}
		for _, own := range file.functions {
			// The format knows a function by its name alone.
			name := oneField.Replace(cmp.Or(own.name, "(anonymous)"))
			taken[name]++
			if taken[name] > 1 {
				name = fmt.Sprintf("%s#%d", name, taken[name])
			}
			fmt.Fprintf(writer, "FN:%d,%s\nFNDA:%d,%[2]s\n", own.line, name, own.count)
			hit += min(own.count, 1)
		}
		fmt.Fprintf(writer, "FNF:%d\nFNH:%d\n", len(file.functions), hit)
		hit = 0
		for _, line := range slices.Sorted(maps.Keys(file.lines)) {
			fmt.Fprintf(writer, "DA:%d,%d\n", line, file.lines[line])
			hit += min(file.lines[line], 1)
		}
		fmt.Fprintf(writer, "LF:%d\nLH:%d\nend_of_record\n", len(file.lines), hit)
	}
	return writer.Flush()
}
