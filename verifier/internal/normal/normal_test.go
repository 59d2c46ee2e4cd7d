package normal

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestShapiroWilkOnPublishedSamples(t *testing.T) {
	for name, test := range map[string]struct {
		values []float64
		w, p   float64
	}{
		"the weights of eleven men in Shapiro and Wilk (1965)": {[]float64{148, 154, 158, 160, 161, 162, 166, 170, 182, 195, 236}, 0.7888, 0.0067},
		"the miles per gallon of R's mtcars": {[]float64{
			21, 21, 22.8, 21.4, 18.7, 18.1, 14.3, 24.4, 22.8, 19.2, 17.8, 16.4, 17.3, 15.2, 10.4, 10.4,
			14.7, 32.4, 30.4, 33.9, 21.5, 15.5, 15.2, 13.3, 19.2, 27.3, 26, 30.4, 15.8, 19.7, 15, 21.4,
		}, 0.9476, 0.1229},
		"three in a row": {[]float64{1, 2, 3}, 1, 1},
	} {
		if w, p := ShapiroWilk(test.values); math.Abs(w-test.w) > 1e-4 || math.Abs(p-test.p) > 1e-4 {
			t.Errorf("%s: W = %v, p = %v", name, w, p)
		}
	}
}

func TestShapiroWilkRejectsOneNormalSampleInTwenty(t *testing.T) {
	numbers := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{3, 4, 6, 11, 12, 100} {
		rejected := 0
		for range 2000 {
			values := make([]float64, size)
			for index := range values {
				values[index] = numbers.NormFloat64()
			}
			if _, p := ShapiroWilk(values); p < 0.05 {
				rejected++
			}
		}
		if rejected < 65 || rejected > 135 {
			t.Errorf("of 2000 samples of %d it rejects %d", size, rejected)
		}
	}
}

func TestBeyond(t *testing.T) {
	// Student's t with 9 degrees of freedom leaves 5% beyond 2.262, and the normal distribution 6.33e-5 beyond 4.
	if few, many := Beyond(2.262*math.Sqrt(1.1), 10), Beyond(4, 10_000_000); math.Abs(few-0.05) > 1e-4 || math.Abs(many-6.33e-5) > 1e-7 {
		t.Errorf("got %v and %v", few, many)
	}
}
