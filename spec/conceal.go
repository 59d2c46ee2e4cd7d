package spec

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/spec/internal/secret"
)

// An event holds secret("NAME") and unique() as calls, so that it can be written
// and run again. In its strings such a call stands between two of these marks,
// a code point that Unicode keeps out of real text.
const callMark = "\uFDD0"

var concealedPattern = regexp.MustCompile(callMark + `(unique\(\)|secret\("([^"` + callMark + `]*)"\))` + callMark)

const uniqueCall = callMark + "unique()" + callMark

func secretCall(name string) string { return callMark + `secret("` + name + `")` + callMark }

// isSecretName reports whether the name can stand in a call without escapes.
func isSecretName(name string) bool { return name != "" && quote(name) == `"`+name+`"` }

// ErrUnset is the cause of a problem with an environment variable that the spec reads.
var ErrUnset = errors.New("is not set")

func readSecret(name string) (string, error) {
	value := os.Getenv(name)
	if value == "" {
		return "", fmt.Errorf("the environment variable %s, which secret() reads, %w", name, ErrUnset)
	}
	return value, nil
}

// readSecrets returns those that secret() reads and the environment has.
func (s *Spec) readSecrets() (secrets []secret.Secret) {
	for _, name := range s.secrets {
		if value := os.Getenv(name); value != "" {
			secrets = append(secrets, secret.Secret{Name: name, Value: value})
		}
	}
	return secrets
}

// Conceal returns the value with each secret and unique text in it turned back
// into its call, which Format then writes.
func (m *Model) Conceal(value any) any {
	if m.concealer == nil {
		return value
	}
	return mapTexts(value, m.concealer.Replace)
}

// reveal replaces the calls in an event's arguments by their values.
func (m *Model) reveal(arguments []any) (revealed []any, err error) {
	if !slices.ContainsFunc(arguments, mayConceal) {
		return arguments, nil
	}
	return mapTexts(arguments, func(text string) string {
		return concealedPattern.ReplaceAllStringFunc(text, func(call string) string {
			if call == uniqueCall {
				return m.environment.Unique
			}
			name := concealedPattern.FindStringSubmatch(call)[2]
			value, missing := readSecret(name)
			if !slices.Contains(m.spec.secrets, name) {
				value, missing = "", fmt.Errorf("the spec has no secret(%q)", name)
			}
			err = cmp.Or(err, missing)
			return value
		})
	}).([]any), err
}

func mayConceal(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.Contains(value, callMark)
	case []any, map[string]any:
		return true
	}
	return false
}
