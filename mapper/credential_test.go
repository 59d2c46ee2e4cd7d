package mapper

import (
	"strings"
	"testing"
)

func TestWhichNamesSuggestACredential(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "Authorization X-Auth Cookie key X-Api-Key apikey appium:keystorePassword session_id",
		false: "author monkey sortKey browserName Range",
	} {
		for name := range strings.FieldsSeq(names) {
			if IsCredential(name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}
