package textfile

import (
	"errors"
	"testing"
)

func TestAMarkIsFollowedAndKept(t *testing.T) {
	for content, want := range map[string]string{
		"": "", "é\r\n": "é\r\n", "\uFFFD": "\uFFFD", "\xef\xbb\xbfé": "é", "\xef\xbb\xbf": "", "\xff\xfe": "",
		"\xff\xfe\xe9\x00\x3d\xd8\x42\xde": "é🙂", "\xfe\xff\x00\xe9\xd8\x3d\xde\x42": "é🙂",
	} {
		text, err := Decode("a", []byte(content))
		if string(text) != want || err != nil {
			t.Errorf("%q: got %q, %v", content, text, err)
		}
		if again := EncodeLike([]byte(content), text); string(again) != content {
			t.Errorf("%q is saved again as %q", content, again)
		}
	}
}

func TestAnythingElseIsRefusedAtItsPlace(t *testing.T) {
	for content, want := range map[string]Error{
		"caf\xe9":                       {"a", 1, 4},
		"\xef\xbb\xbfa\r\nb\ré\x80":     {"a", 3, 2},
		"a\n\xe9":                       {"a", 2, 1},
		"a\x00b\x00":                    {"a", 1, 2},
		"\x00a\x00b":                    {"a", 1, 1},
		"\xff\xfe\x00\x00a\x00\x00\x00": {"a", 1, 1},
	} {
		_, err := Decode("a", []byte(content))
		if got, _ := errors.AsType[*Error](err); got == nil || *got != want {
			t.Errorf("%q: got %v, want %v", content, err, &want)
		}
	}
}
