package verifier

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/guispec/guispec/spec"
)

// A result holds so much of a list and of a text. A message holds less of a value.
const (
	mostItems    = 200
	mostBytes    = 10_000
	messageBytes = 100
)

// sharedBytes returns the length of the whole characters with which both texts start.
func sharedBytes(a, b string) int {
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	return characterStart(a, at)
}

func characterStart(text string, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return max(at, 0)
}

func sharedItems(a, b []any) int {
	at := 0
	for at < min(len(a), len(b)) && spec.Equal(a[at], b[at]) {
		at++
	}
	return at
}

// both returns two values as a T, if each is one.
func both[T any](a, b any) (left, right T, are bool) {
	left, isLeft := a.(T)
	right, isRight := b.(T)
	return left, right, isLeft && isRight
}

// firstDifference names the place, such as "index 250, character 3". It is empty for values that are not two lists or two texts.
func firstDifference(a, b any) string {
	if left, right, areTexts := both[string](a, b); areTexts {
		return fmt.Sprint("character ", utf8.RuneCountInString(left[:sharedBytes(left, right)])+1)
	}
	left, right, areLists := both[[]any](a, b)
	if !areLists {
		return ""
	}
	at := sharedItems(left, right)
	place := fmt.Sprint("index ", at)
	if at < min(len(left), len(right)) && isLong(left[at]) {
		return strings.TrimSuffix(place+", "+firstDifference(left[at], right[at]), ", ")
	}
	return place
}

func isLong(value any) bool { return len(spec.Format(value)) > messageBytes }

// nearDifference drops so much of what two values start with that storable keeps their first difference.
func nearDifference(a, b any) (any, any) {
	const itemsBefore, bytesBefore = 5, 200
	if _, _, areRecords := both[map[string]any](a, b); areRecords {
		a, b = spec.Format(a), spec.Format(b)
	}
	if left, right, areTexts := both[string](a, b); areTexts {
		at := sharedBytes(left, right)
		if max(len(left), len(right)) <= mostBytes || at < mostBytes-bytesBefore {
			return a, b
		}
		from := characterStart(left, at-bytesBefore)
		return "…" + left[from:], "…" + right[from:]
	}
	left, right, areLists := both[[]any](a, b)
	if !areLists {
		return a, b
	}
	at := sharedItems(left, right)
	left, right = append([]any{}, left...), append([]any{}, right...)
	if at < min(len(left), len(right)) {
		left[at], right[at] = nearDifference(left[at], right[at])
	}
	if max(len(left), len(right)) <= mostItems || at < mostItems-itemsBefore {
		return left, right
	}
	from := at - itemsBefore
	dropped := fmt.Sprintf("… %d equal items", from)
	return append([]any{dropped}, left[from:]...), append([]any{dropped}, right[from:]...)
}

// excerpt is a part of a formatted value, which spec.Format writes as it is.
type excerpt string

// excerpts returns the stretch of each value's text in which they first differ.
func excerpts(a, b any) (excerpt, excerpt) {
	const before = messageBytes / 3
	left, right := spec.Format(a), spec.Format(b)
	from := characterStart(left, sharedBytes(left, right)-before)
	if from > 0 {
		left, right = "…"+left[from:], "…"+right[from:]
	}
	return excerpt(clip(left, messageBytes)), excerpt(clip(right, messageBytes))
}
