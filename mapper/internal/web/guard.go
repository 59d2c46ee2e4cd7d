package web

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/guispec/guispec/mapper"
)

// refusedHost has a port that the Fetch standard bars, so a browser fails a connection to it without trying.
const refusedHost = "://guispec.invalid:1/?"

// GuardScript keeps WebSockets and WebTransport to the origins, and turns speculation rules off: no device can intercept these.
// It must run in each page and worker before the app's own scripts.
func GuardScript(origins mapper.Origins) string {
	patterns := make([]string, len(origins))
	for index, pattern := range origins {
		patterns[index] = pattern.String()
	}
	encoded, _ := json.Marshal(patterns) // They are strings.
	return bundle(fmt.Sprintf("installGuard(%s, %q);", encoded, refusedHost), "guard")
}

// Guarded returns the address that the app asked for, if this one is what GuardScript put in its place.
func Guarded(address string) (asked string, blocked bool) {
	_, query, found := strings.Cut(address, refusedHost)
	asked, err := url.QueryUnescape(query)
	return asked, found && err == nil
}
