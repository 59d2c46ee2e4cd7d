package output

import (
	"io"
	"os"
	"regexp"
	"time"
)

// A form is how one of guispec's files begins and ends. A folder may lack its list of sums, since
// an upload or a copy leaves hidden files out, and its reports are then known by their forms.
type form struct{ name, pattern string }

// Each set of files is written together. Its first has a form that no other program gives a file.
var (
	runForms = []form{
		{resultName, `^\{\n "format": \d+,\n "verdict": "\w+",\n "seed": \d+,\n "steps": .*\n\}\n$`},
		{junitName, `^<\?xml [^>]*>\n<testsuites tests="\d+" failures="\d+" errors="\d+" skipped="\d+" time=.*</testsuites>\n$`},
		{reportName, pageForm},
		{SummaryName, `^### .*<sub>guispec [^\n]*</sub>\n$`},
		{TraceName, `^\{"format":\d+\}\n(.*\}\n)?$`},
		{harName, `^\{"log":\{"version":"1.2","creator":\{"name":"guispec",.*\}\n$`},
		{"exploration.json", `^\{"format":\d+,"app":.*\}\n$`},
		{GraphName, `^\{"format": \d+, "vertices": \[.*\}\n$`},
		{CoverageName, `^TN:\nSF:.*end_of_record\n$`},
	}
	rankForms = []form{
		{"rank.html", pageForm},
		{"rank-scores.csv", `^scope,name,measure,at,`},
		{"rank-runs.csv", `^app,strategy,seed,measure,`},
		{"rank-pairs.csv", `^app,measure,at,first,`},
		{"rank-curves.csv", `^scope,name,measure,strategy,`},
		{"rank-crashes.csv", `^app,fingerprint,kind,`},
	}
)

const pageForm = `^<!doctype html>\n.* · guispec</title>\n.*</html>\n$`

// fits reports whether the file has the form, and when it was written.
func (f form) fits(path string) (written time.Time, fits bool) {
	const endBytes = 4096
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return written, false
	}
	file, err := os.Open(path)
	if err != nil {
		return written, false
	}
	defer file.Close()
	ends, err := io.ReadAll(io.MultiReader(io.NewSectionReader(file, 0, endBytes), io.NewSectionReader(file, max(info.Size()-endBytes, endBytes), endBytes)))
	return info.ModTime(), err == nil && regexp.MustCompile("(?s)"+f.pattern).Match(ends)
}

// unlisted returns the files of a set that guispec wrote and the list lacks. One that is much newer than the first has been edited.
func (s sums) unlisted(set []form) (names []string) {
	const longestWriting = time.Minute
	first, fits := set[0].fits(s.path(set[0].name))
	if !fits || s.lists("", set[0].name) {
		return nil
	}
	for _, own := range set {
		if written, fits := own.fits(s.path(own.name)); fits && written.Sub(first) < longestWriting && !s.lists("", own.name) {
			names = append(names, own.name)
		}
	}
	return names
}

// adopt lists a file as it is.
func (s sums) adopt(name string) error {
	sum, err := sumOf(s.path(name))
	if err == nil {
		err = s.add(sum, name)
	}
	return describe(s.path(sumsName), err)
}
