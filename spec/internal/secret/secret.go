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
	secrets, bulk []Secret
	// pattern has one group for each of the secrets, and is nil if there are none.
	pattern *regexp.Regexp
	inBulk  *strings.Replacer
}

// NewReplacer takes secrets that are not empty. Those of the bulk, which may be many or long, are known in fewer spellings.
func NewReplacer(secrets []Secret, bulk ...Secret) *Replacer {
	r := &Replacer{secrets: secrets, bulk: slices.Clone(bulk)}
	var groups []string
	for _, secret := range LongestFirst(secrets) {
		groups = append(groups, "("+spellings(secret.Value)+")")
	}
	if groups != nil {
		r.pattern = regexp.MustCompile("(?i)" + strings.Join(groups, "|"))
	}
	if bulk != nil {
		r.inBulk = newBulk(r.bulk)
	}
	return r
}

// Replace returns the text with each secret replaced by its name in «».
func (r *Replacer) Replace(text string) string {
	if strings.Contains(text, "…") {
		for _, secret := range slices.Concat(r.bulk, r.secrets) {
			text = completed(text, secret.Value)
		}
	}
	if r.inBulk != nil {
		text = r.inBulk.Replace(text)
	}
	if r.pattern == nil {
		return text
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
