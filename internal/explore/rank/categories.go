package rank

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/guispec/guispec/internal/textfile"
)

const noCategory = "(no category)"

func (r *Ranking) categorize(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("--categories: %w", unreadable(path, err))
	}
	if data, err = textfile.Decode(path, data); err != nil {
		return err
	}
	categoryOf, err := parseCategories(norm.NFC.String(string(data)))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	r.categories = map[string][]string{}
	for _, app := range r.Apps {
		category, known := categoryOf[norm.NFC.String(app)]
		if !known {
			category = noCategory
		}
		r.categories[category] = append(r.categories[category], app)
	}
	if left := r.categories[noCategory]; len(left) == len(r.Apps) {
		return fmt.Errorf("%s names none of the apps, which are %s; its rows are app,category", path, listed(left))
	} else if len(left) > 0 {
		r.warn("%s gives no category for %s", path, listed(left))
	}
	return nil
}

type csvRow struct {
	line  int
	cells []string
}

func (r csvRow) column(name string) int {
	return slices.IndexFunc(r.cells, func(cell string) bool { return strings.EqualFold(cell, name) })
}

func (r csvRow) isHeading() bool { return r.column("app") >= 0 && r.column("category") >= 0 }

// parseCategories reads the columns under the headings app and category, or with no headings the only two.
func parseCategories(text string) (map[string]string, error) {
	rows, err := splitRows(text)
	if err != nil {
		return nil, err
	}
	appColumn, categoryColumn, width := 0, 1, 2
	if index := slices.IndexFunc(rows, csvRow.isHeading); index >= 0 {
		heading := rows[index]
		appColumn, categoryColumn, width, rows = heading.column("app"), heading.column("category"), len(heading.cells), rows[index+1:]
	}
	categoryOf := map[string]string{}
	for _, row := range rows {
		if len(row.cells) > width {
			return nil, fmt.Errorf("line %d has %d columns, not %d; head the columns app and category, and quote a name with a comma", row.line, len(row.cells), width)
		}
		cells := append(row.cells, make([]string, width)...)
		app, category := cells[appColumn], cells[categoryColumn]
		switch before := categoryOf[app]; {
		case app == "" || category == "":
			return nil, fmt.Errorf("line %d needs an app and its category, such as notes,Productivity", row.line)
		case before != "" && before != category:
			return nil, fmt.Errorf("line %d puts %s in %s, and an earlier line in %s", row.line, app, category, before)
		}
		categoryOf[app] = category
	}
	return categoryOf, nil
}

// splitRows takes the separator that gives the headings, or else the one that splits the most rows.
func splitRows(text string) ([]csvRow, error) {
	var best []csvRow
	var bestErr error
	most := -1
	for _, separator := range ",;\t" {
		rows, err := readRows(text, separator)
		if slices.ContainsFunc(rows, csvRow.isHeading) {
			return rows, err
		}
		if split := len(slices.DeleteFunc(slices.Clone(rows), func(row csvRow) bool { return len(row.cells) < 2 })); split > most {
			best, bestErr, most = rows, err, split
		}
	}
	return best, bestErr
}

// readRows leaves out empty rows, and the empty cells at the end of a row.
func readRows(text string, separator rune) ([]csvRow, error) {
	reader := csv.NewReader(strings.NewReader(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	var rows []csvRow
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return rows, err
		}
		width := 0
		for index, cell := range cells {
			cells[index] = strings.TrimSpace(cell)
			if cells[index] != "" {
				width = index + 1
			}
		}
		if line, _ := reader.FieldPos(0); width > 0 {
			rows = append(rows, csvRow{line, cells[:width]})
		}
	}
}
