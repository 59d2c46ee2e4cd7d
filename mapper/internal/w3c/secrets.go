package w3c

import (
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
)

// Hide keeps what looks like a credential in the capabilities, or in the address's query, out of later errors.
// A server that refuses a session often quotes all that was asked.
func (s *Server) Hide(capabilities map[string]any) {
	s.hide("", capabilities)
	for name, values := range s.address.Query() {
		for _, value := range values {
			s.hide(name, value)
		}
	}
	// A secret may hold another.
	slices.SortFunc(s.secrets, func(a, b string) int { return len(b) - len(a) })
}

// isSecret counts any key too, such as a cloud's accessKey. In a page's URL that would hide the likes of sortKey from properties.
func isSecret(name string) bool {
	return mapper.IsCredential(name) || strings.Contains(strings.ToLower(name), "key")
}

var userPattern = regexp.MustCompile(`([^/@\s:=]+:[^/@\s]+)@`)

func (s *Server) hide(name string, value any) {
	const shortest = 4
	switch value := value.(type) {
	case map[string]any:
		for inner, value := range value {
			s.hide(name+"."+inner, value)
		}
	case []any:
		for _, item := range value {
			s.hide(name, item)
		}
	case string:
		if flag, given, isFlag := strings.Cut(value, "="); isFlag && !isSecret(name) && strings.HasPrefix(flag, "-") {
			name, value = flag, given
		}
		if isSecret(name) && len(value) >= shortest {
			s.secrets = append(s.secrets, value)
		} else if user := userPattern.FindStringSubmatch(value); user != nil {
			s.secrets = append(s.secrets, user[1])
		}
	}
}

// Conceal takes the credentials out of a text that the server sent.
func (s *Server) Conceal(text string) string {
	for _, secret := range s.secrets {
		text = strings.ReplaceAll(text, secret, "…")
	}
	if s.user == nil {
		return text
	}
	secret, hasPassword := s.user.Password()
	if !hasPassword {
		secret = s.user.Username()
	}
	if secret == "" {
		return text
	}
	return strings.NewReplacer(s.user.String(), "…", secret, "…").Replace(text)
}

// IsLocal reports whether the server is on this machine.
func (s *Server) IsLocal() bool { return IsLoopback(s.address) }

// IsLoopback reports whether an address names the machine that uses it.
func IsLoopback(address *url.URL) bool {
	return address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
}
