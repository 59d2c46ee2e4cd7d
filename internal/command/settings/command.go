package settings

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	shellWord         = regexp.MustCompile(`^[\pL\pN_@%+=:,./-]+$`)
	serverCredentials = regexp.MustCompile(`^(\w+://)?.*(@)|\?.*`)
	passwordInText    = regexp.MustCompile(`(\w://[^\s/:]*:)[^\s/]+@`)
)

// Quote makes a text one word of a POSIX shell.
func Quote(text string) string {
	if shellWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Line writes a guispec command with the words, and those of the given flags that
// are in the groups. The values of headers, cookies and passwords are left out, since reports are passed around.
// Each word is masked before it is quoted, since quoting can change how a secret is spelt.
func (s *Settings) Line(mask func(string) string, words []string, groups ...[]string) string {
	command, offered := []string{"guispec"}, slices.Concat(groups...)
	for _, word := range words {
		command = append(command, Quote(mask(fromHere(word))))
	}
	for _, given := range s.given {
		if !slices.Contains(offered, given.name) {
			continue
		}
		switch flag, text := "--"+given.name, mask(fromHere(withoutCredentials(given))); {
		case s.flags.Lookup(given.name).NoOptDefVal == text:
			command = append(command, flag)
		case s.flags.Lookup(given.name).NoOptDefVal != "" || strings.HasPrefix(text, "-"):
			command = append(command, flag+"="+Quote(text))
		default:
			command = append(command, flag, Quote(text))
		}
	}
	return strings.Join(command, " ")
}

func withoutCredentials(given givenFlag) string {
	switch given.name {
	case "headers":
		name, _, _ := strings.Cut(given.text, ":")
		return name + ": …"
	case "cookies":
		name, _, _ := strings.Cut(given.text, "=")
		return name + "=…"
	}
	if given.name == "webdriver" || given.name == "attach" {
		// A server's key may be the user's name alone, or stand in the query.
		return serverCredentials.ReplaceAllString(given.text, "$1…$2")
	}
	if name, app, found := strings.Cut(given.text, "="); found && given.name == "app" && !strings.ContainsAny(name, ":/?") {
		return name + "=" + withoutCredentials(givenFlag{text: app})
	}
	if address, err := url.Parse(given.text); err == nil && address.User != nil {
		return address.Redacted()
	}
	return passwordInText.ReplaceAllString(given.text, "${1}xxxxx@")
}
