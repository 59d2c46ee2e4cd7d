package number

import (
	"flag"
	"math"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"pgregory.net/rapid"
)

func TestANumberWithOneReadingHasItInAnyLanguage(t *testing.T) {
	for text, want := range map[string]float64{
		"1.234,50 €": 1234.5, "12,5": 12.5, "0,125": 0.125, "0.125": 0.125, "1,23,456": 123456, "₹12,34,567.89": 1234567.89, "1234,567": 1234.567,
		"1\u00a0234": 1234, "1\u202f234\u202f567,5": 1234567.5, "1 234.5": 1234.5, "1’234.50": 1234.5, "1'234": 1234, "1.234.567": 1234567, "1,234,567": 1234567,
		"-$1,234.50": -1234.5, "−1.234,5": -1234.5, "-R$ 5,00": -5, "€ -5": -5, "CHF-1’234.50": -1234.5, "-CHF 5.00": -5, "\u200e-5": -5, "item-3": 3, "PHP-5": 5, "3 - 5": 3,
		"١٬٢٣٤٫٥": 1234.5, "१२३": 123, "１２": 12, ".5 kg": 0.5, "€ ,5": 0.5, "No.5": 5, "a,5": 5, "1.5e-7": 1.5e-7, "1e+21": 1e21, "3e4": 3,
		"1,2,3": 1, "1, 2": 1, "3 of 100": 3, "2 1000": 2, "2026 100": 2026, "5.": 5, "12,3456": 12.3456, "007": 7,
	} {
		for _, locale := range []string{"", "en", "de"} {
			if got, found := First(text, func() string { return locale }); !found || got != want {
				t.Errorf("%q in %q: got %v, want %v", text, locale, got, want)
			}
		}
	}
}

func TestNumberReadsWhatALocaleWrites(t *testing.T) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")
	rapid.Check(t, func(t *rapid.T) {
		locale := rapid.SampledFrom([]string{"en", "de", "de-CH", "fr", "hi", "es", "sv", "ru", "ar-EG", "fa", "bn", "ja"}).Draw(t, "locale")
		places := rapid.IntRange(0, 4).Draw(t, "places")
		want := float64(rapid.IntRange(-1e11, 1e11).Draw(t, "digits")) / math.Pow10(places)
		text := message.NewPrinter(language.Make(locale)).Sprintf("%.*f", places, want)
		if got, _ := First(text, func() string { return locale }); got != want {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	})
}
