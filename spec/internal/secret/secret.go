// Package secret finds secrets in a text, however they are spelled, and puts their names in their place.
package secret

import (
	"regexp"
	"slices"
	"strings"
)

// Secret is a value that nothing may show, and what stands for it.
type Secret struct{ Name, Value string }

// LongestFirst sorts secrets so that one that holds another is replaced whole.
func LongestFirst(secrets []Secret) []Secret {
	slices.SortStableFunc(secrets, func(a, b Secret) int { return len(b.Value) - len(a.Value) })
	return secrets
}

// Replacer hides some secrets.
type Replacer struct {
	secrets []Secret
	// pattern has one group for each secret.
	pattern *regexp.Regexp
}

// NewReplacer takes at least one secret, none of which is empty.
func NewReplacer(secrets []Secret) *Replacer {
	var groups []string
	for _, secret := range LongestFirst(secrets) {
		groups = append(groups, "("+spellings(secret.Value)+")")
	}
	return &Replacer{secrets, regexp.MustCompile("(?i)" + strings.Join(groups, "|"))}
}

// Replace returns the text with each secret replaced by its name in «».
func (r *Replacer) Replace(text string) string {
	// A message may have cut a text short in the middle of a secret.
	const shortestStart = 4
	for _, secret := range r.secrets {
		for length := len(secret.Value) - 1; length >= shortestStart && strings.Contains(text, "…"); length-- {
			text = strings.ReplaceAll(text, secret.Value[:length]+"…", secret.Value+"…")
		}
	}
	var masked strings.Builder
	end := 0
	for _, match := range r.pattern.FindAllStringSubmatchIndex(text, -1) {
		group := slices.IndexFunc(match[2:], func(offset int) bool { return offset >= 0 }) / 2
		masked.WriteString(text[end:match[0]] + "«" + r.secrets[group].Name + "»")
		end = match[1]
	}
	return masked.String() + text[end:]
}
