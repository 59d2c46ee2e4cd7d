package settings

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	// repeatFolder takes the reports of a repeated run.
	repeatFolder = "guispec-repeat"
	// quotedWord matches what Quote writes.
	quotedWord = `(?:'[^']*'|\\'|[^\s'])+`
)

var (
	commandEnd  = regexp.MustCompile(`(?: --out ` + repeatFolder + `(?:-2)?( --ran-in ` + quotedWord + `)?)?$`)
	typedEvents = regexp.MustCompile(`(?: --events ` + quotedWord + `)+`)
)

// Command is Line for a report. The command leaves that report alone, and works from any folder.
func (s *Settings) Command(mask func(string) string, words []string, groups ...[]string) string {
	command := Sparing(s.Line(mask, words, groups...), s.Out)
	if here, err := os.Getwd(); err == nil && mask(here) == here {
		command += " --ran-in " + Quote(here)
	}
	return command
}

// Sparing returns a command whose reports go elsewhere than to the folder. An empty command stays empty.
func Sparing(command, folder string) string {
	if command == "" {
		return ""
	}
	out := repeatFolder
	if whole, _ := filepath.Abs(folder); filepath.Base(whole) == repeatFolder {
		out += "-2"
	}
	return commandEnd.ReplaceAllString(command, " --out "+out+"$1")
}

// WithFile turns a report's replay command into one for here and now, which reads its events from the file.
func WithFile(command, file string) string {
	command, _, _ = strings.Cut(typedEvents.ReplaceAllLiteralString(command, " "+Quote(file)), " --ran-in ")
	return command
}

// fromHere shortens an absolute path in the working folder, so that it also fits a copy of the project.
func fromHere(word string) string {
	here, err := os.Getwd()
	if within, isWithin := strings.CutPrefix(word, here+string(filepath.Separator)); err == nil && isWithin && within != "" && within[0] != '-' {
		return within
	}
	return word
}
