package storagestate

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
)

// Secret is a value of a state, or a part of one, and the name that it is stored under.
type Secret struct {
	Name, Value string
	// likely says that its name or its form is that of a credential.
	likely bool
}

// Secrets returns what no report may show, the likeliest credentials first. Values that any app's own text may hold are not among them.
func (s *State) Secrets() []Secret {
	var all []Secret
	for _, cookie := range s.Cookies {
		all = append(all, secretsOf(cookie.Name, cookie.Value, cookie.HTTPOnly || isCredential(cookie.Name))...)
	}
	for _, origin := range s.Origins {
		all = append(all, origin.secrets()...)
	}
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(all, func(a, b Secret) int { return cmp.Compare(rank[a.likely], rank[b.likely]) })
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(secret Secret) bool {
		repeated := seen[secret.Value]
		seen[secret.Value] = true
		return repeated
	})
}

func (o Origin) secrets() (all []Secret) {
	for _, item := range o.LocalStorage {
		all = append(all, secretsOf(item.Name, item.Value, isCredential(item.Name))...)
	}
	for _, database := range o.IndexedDB {
		for _, store := range database.Stores {
			for _, record := range store.Records {
				key, value, _ := record.packed() // Read has refused what is wrong.
				name, isNamed := key.(string)
				if !isNamed {
					name = store.Name
				}
				if text, isText := value.(string); isText {
					all = append(all, secretsOf(name, text, isCredential(name))...)
				} else {
					all = append(all, secretsWithin(name, unpacked(value))...)
				}
			}
		}
	}
	return all
}

var sessionName = regexp.MustCompile(`(?i)(?:^|[^a-z])(?:s?sid|sess|pin|otp)(?:$|[^a-z])|sessid|remember|bearer`)

func isCredential(name string) bool {
	return mapper.IsCredential(name) || sessionName.MatchString(name)
}

// secretsOf returns a whole value, and what an app may take out of it.
func secretsOf(name, value string, named bool) (all []Secret) {
	decoded, _ := url.PathUnescape(value) // What is not escaped has no second form.
	for _, form := range slices.Compact([]string{value, cmp.Or(decoded, value)}) {
		var structure any
		isJSON := json.Unmarshal([]byte(form), &structure) == nil
		if text, isText := structure.(string); isText {
			form = text
		}
		if !isTrivial(form, named) {
			all = append(all, Secret{name, form, named || isToken(form)})
		}
		if isJSON {
			all = append(all, secretsWithin(name, structure)...)
		} else if token, found := strings.CutPrefix(form, "Bearer "); found {
			all = append(all, secretsOf(name, token, true)...)
		} else if inner, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(strings.TrimPrefix(form, "base64-"), "=")); err == nil && json.Unmarshal(inner, &structure) == nil {
			all = append(all, secretsWithin(name, structure)...)
		}
	}
	return all
}

// secretsWithin returns the credentials in a structure. The rest of it is the app's data, which the app shows.
func secretsWithin(name string, structure any) (all []Secret) {
	switch structure := structure.(type) {
	case []any:
		for _, item := range structure {
			all = append(all, secretsWithin(name, item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(structure)) {
			inner := key
			if key == "value" || key == "data" {
				inner = name
			}
			all = append(all, secretsWithin(inner, structure[key])...)
		}
	case string:
		var nested any
		if strings.HasPrefix(structure, "{") && json.Unmarshal([]byte(structure), &nested) == nil {
			return secretsWithin(name, nested)
		}
		if named := isCredential(name); named && !isTrivial(structure, true) || isToken(structure) {
			all = append(all, Secret{name, structure, true})
		}
	}
	return all
}

var (
	switchWord = regexp.MustCompile(`(?i)^(?:.{0,3}|true|false|null|none|undefined|bearer|basic|active|enabled|disabled|(?:un)?authenticated|(?:logged|signed)[-_ ]?(?:in|out))$`)
	// setting matches a short value, a word or two, a number, a date, a locale or a time zone.
	setting = regexp.MustCompile(`^(?:.{0,5}|\p{Lu}?\p{Ll}{1,11}|\p{Ll}{1,7}[-_]\p{Ll}{1,5}|-?[0-9.]{1,9}|\d{4}-\d\d-\d\d(?:T[0-9:.+Z-]+)?|[a-z]{2,3}(?:[-_][A-Z][A-Za-z]{1,3})+|[A-Z][a-z]+/[A-Z][A-Za-z_]+)$`)
	token   = regexp.MustCompile(`^[A-Za-z0-9_.~+/=|%:$-]{16,}$`)
	// mixture matches a digit before a letter, which a name with a number at its end lacks.
	mixture = regexp.MustCompile(`[0-9][A-Za-z]|[A-Za-z]{24}`)
)

// isTrivial reports whether a value cannot be told from an app's own text. named says that its name is a credential's.
func isTrivial(value string, named bool) bool {
	return strings.TrimSpace(value) == "" || switchWord.MatchString(value) || !named && setting.MatchString(value)
}

func isToken(value string) bool {
	return token.MatchString(value) && mixture.MatchString(value) && !setting.MatchString(value) && !strings.Contains(value, "://") && value[0] != '/'
}
