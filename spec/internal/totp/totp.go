// Package totp works out the one-time codes of an authenticator app, as RFC 6238 defines them.
package totp

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Key is what an authenticator app is given.
type Key struct {
	// Period is how long a code lasts.
	Period time.Duration

	secret []byte
	digits int
	hash   func() hash.Hash
}

var hashes = map[string]func() hash.Hash{"SHA1": sha1.New, "SHA256": sha256.New, "SHA512": sha512.New}

// Parse reads a key in base32, as a site shows it, or the otpauth address in its QR code. No error holds the text.
func Parse(text string) (Key, error) {
	given := url.Values{"secret": {text}}
	if address, err := url.Parse(strings.TrimSpace(text)); err == nil && address.Scheme == "otpauth" {
		if given = address.Query(); address.Host != "totp" {
			return Key{}, errors.New("the address is not for codes that go by time: it must start with otpauth://totp/")
		}
	}
	letters := strings.Trim(strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(given.Get("secret"), "-", "")), "")), "=")
	secret, err := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(letters)
	if err != nil || len(secret) == 0 {
		return Key{}, errors.New("the key must be in base32 (A to Z and 2 to 7), or an otpauth:// address")
	}
	// What is no number becomes 0, and is refused.
	digits, _ := strconv.Atoi(cmp.Or(given.Get("digits"), "6"))
	seconds, _ := strconv.Atoi(cmp.Or(given.Get("period"), "30"))
	key := Key{time.Duration(seconds) * time.Second, secret, digits, hashes[strings.ToUpper(cmp.Or(given.Get("algorithm"), "SHA1"))]}
	if digits < 6 || digits > 10 || seconds < 1 || seconds > 3600 || key.hash == nil {
		return Key{}, errors.New("the address must ask for 6 to 10 digits, a period of up to an hour, and SHA1, SHA256 or SHA512")
	}
	return key, nil
}

// Code returns the one that holds at a moment.
func (k Key) Code(at time.Time) string {
	signer := hmac.New(k.hash, k.secret)
	signer.Write(binary.BigEndian.AppendUint64(nil, uint64(at.Unix()/int64(k.Period.Seconds()))))
	sum := signer.Sum(nil)
	padded := fmt.Sprintf("%010d", binary.BigEndian.Uint32(sum[sum[len(sum)-1]&0xF:])&0x7FFFFFFF)
	return padded[len(padded)-k.digits:]
}
