package secret

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"
)

// newBulk returns what replaces secrets in their few commonest spellings. Its speed does not depend on how many they are, or how long.
func newBulk(secrets []Secret) *strings.Replacer {
	var pairs []string
	for _, secret := range LongestFirst(secrets) {
		value := secret.Value
		inGo, inQuery := strconv.Quote(value), url.QueryEscape(value)
		inJSON, _ := json.Marshal(value) // Every string has a form.
		for _, form := range []string{
			value, inGo[1 : len(inGo)-1], string(inJSON[1 : len(inJSON)-1]), html.EscapeString(value), inQuery, strings.ReplaceAll(inQuery, "+", "%20"),
			strings.ToLower(value), strings.ToUpper(value), base64.RawStdEncoding.EncodeToString([]byte(value)), base64.RawURLEncoding.EncodeToString([]byte(value)),
		} {
			pairs = append(pairs, form, "«"+secret.Name+"»")
		}
	}
	return strings.NewReplacer(pairs...)
}

// completed returns the text with the whole secret wherever a message has cut it short.
func completed(text, secret string) string {
	const shortestStart, cut = 4, "…"
	var whole strings.Builder
	for len(secret) > shortestStart {
		before, after, found := strings.Cut(text, cut)
		if !found {
			break
		}
		whole.WriteString(before)
		for length := min(len(secret)-1, len(before)); length >= shortestStart; length-- {
			if strings.HasSuffix(before, secret[:length]) {
				whole.WriteString(secret[length:])
				break
			}
		}
		whole.WriteString(cut)
		text = after
	}
	if whole.Len() == 0 {
		return text
	}
	return whole.String() + text
}
