//go:build devices

package desktop

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/guispec/guispec/mapper"
)

// BenchmarkGalculator measures a verified step: a real click on a random key, settling, the tree, and a check of the number being keyed in.
func BenchmarkGalculator(b *testing.B) {
	d := open(b, mapper.Options{App: "galculator"}).start()
	const digits, signs = "0123456789", "+-*/="
	numbers, entry := rand.New(rand.NewPCG(1, 1)), ""
	for b.Loop() {
		keys := digits + signs
		if len(entry) == 8 {
			keys = signs
		}
		key := string(keys[numbers.IntN(len(keys))])
		d.do("click", `button "`+key+`"`)
		shown := d.find("textbox").Text()
		if strings.Contains(signs, key) {
			entry = ""
		} else if entry = strings.TrimPrefix(entry, "0") + key; shown != entry {
			b.Fatalf("the display shows %q, want %q", shown, entry)
		}
	}
}
