package totp

import (
	"encoding/base32"
	"strings"
	"testing"
	"time"
)

// The values are those of RFC 6238's appendix B.
func TestCodesAreThoseOfTheStandard(t *testing.T) {
	secret := func(length int) string {
		return strings.TrimRight(base32.StdEncoding.EncodeToString([]byte(strings.Repeat("1234567890", 7)[:length])), "=")
	}
	for _, test := range []struct {
		key  string
		at   int64
		want string
	}{
		{secret(20), 59, "287082"},
		{" gezd gnbv gy3t qojq-GEZDGNBVGY3TQOJQ==\n", 1111111109, "081804"},
		{"otpauth://totp/Shop:ann?digits=8&secret=" + secret(20), 20000000000, "65353130"},
		{"otpauth://totp/ann?digits=8&algorithm=sha256&secret=" + secret(32), 1234567890, "91819424"},
		{"otpauth://totp/ann?digits=8&algorithm=SHA512&secret=" + secret(64), 2000000000, "38618901"},
		{"otpauth://totp/ann?period=60&secret=" + secret(20), 119, "287082"},
	} {
		key, err := Parse(test.key)
		if err != nil || key.Code(time.Unix(test.at, 0)) != test.want {
			t.Errorf("%q at %d: %v, want %s", test.key, test.at, err, test.want)
		}
	}
}

func TestAWrongKeyIsRefusedWithoutBeingShown(t *testing.T) {
	for _, text := range []string{"", "hunter1!", "otpauth://hotp/a?secret=HUNTER22", "otpauth://totp/a?secret=HUNTER22&period=0", "otpauth://totp/a?secret=HUNTER22&algorithm=MD5"} {
		if _, err := Parse(text); err == nil || strings.Contains(strings.ToLower(err.Error()), "hunter") {
			t.Errorf("%q: %v", text, err)
		}
	}
}
