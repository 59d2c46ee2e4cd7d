//go:build devices

package desktop

import (
	"cmp"
	"math/rand/v2"
	"strconv"
	"testing"
)

// BenchmarkGalculator measures a verified step: a real click on a random key, settling, the tree, and a check of the display.
func BenchmarkGalculator(b *testing.B) {
	d := open(b, Options{Command: "galculator"}).start()
	numbers, entry := rand.New(rand.NewPCG(1, 1)), ""
	for b.Loop() {
		key := strconv.Itoa(1 + numbers.IntN(9))
		if entry += key; len(entry) > 8 {
			key, entry = "AC", ""
		}
		d.do("click", `button "`+key+`"`)
		if shown := d.find("textbox").Text(); shown != cmp.Or(entry, "0") {
			b.Fatalf("the display shows %q, want %q", shown, entry)
		}
	}
}
