package rank

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// The example of https://docs.scipy.org/doc/scipy/reference/generated/scipy.stats.mannwhitneyu.html, which credits
// R. Shier, "Statistics: 2.3 The Mann-Whitney U Test", 2004. It gives an exact p of 0.0555… for one side.
func TestSciPysExample(t *testing.T) {
	males, females := []float64{19, 22, 16, 29, 24}, []float64{20, 11, 17, 12}
	near(t, "U", compare(males, females).U, 17, 0)
	near(t, "the other U", compare(females, males).U, 3, 0)
	near(t, "the exact p", compare(males, females).P, 2*0.05555555555555555, 1e-15)
	near(t, "the approximate p", normalP(slices.Concat(males, females), 20, 7), 0.11134688653314041, 1e-12)
}

// The output of R's wilcox.test at https://endmemo.com/r/wilcoxon.php, with ties and the correction for continuity.
func TestRsExampleWithTies(t *testing.T) {
	x, y := []float64{1, 5, 9, 24, 56, 21, 3, 7, 21, 4}, []float64{12, 15, 5, 9, 9, 14, 56, 22, 3, 7, 32, 5}
	near(t, "U", compare(x, y).U, 51.5, 0)
	near(t, "the approximate p", normalP(slices.Concat(x, y), 120, 60-51.5), 0.5966, 0.00005)
}

// The example of https://r-packages.gitlab.io/scda/reference/NAP.html. That the non-overlap of all pairs
// is Vargha and Delaney's measure is stated at https://www.jepusto.com/nap-ses-and-cis/.
func TestPublishedA12WithTies(t *testing.T) {
	a, b := []float64{20, 20, 26, 25, 22, 23}, []float64{28, 25, 24, 27, 30, 30, 29}
	near(t, "A12", compare(b, a).A12, 0.9166667, 1e-7)
}

func TestExactPIsThatOfAllPermutations(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sample := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, 2, 3, 4}), 1, 5)
		first, second := sample.Draw(t, "first"), sample.Draw(t, "second")
		pooled := slices.Concat(first, second)
		lead := func(chosen uint) float64 {
			sum := 0.0
			for i, a := range pooled {
				for j, b := range pooled {
					if chosen>>i&1 == 1 && chosen>>j&1 == 0 && a != b {
						sum += math.Copysign(1, a-b)
					}
				}
			}
			return math.Abs(sum)
		}
		var extreme, all float64
		for chosen := range uint(1) << len(pooled) {
			if bits.OnesCount(chosen) == len(first) {
				all++
				if lead(chosen) >= lead(1<<len(first)-1) {
					extreme++
				}
			}
		}
		if got := compare(first, second); !got.Exact || got.P != extreme/all {
			t.Fatalf("got %+v, want p = %v", got, extreme/all)
		}
	})
}

func TestLargeSamplesAreApproximated(t *testing.T) {
	var first, second []float64
	for index := range 30 {
		first, second = append(first, float64(index/2)), append(second, float64(index/2+2))
	}
	got := compare(first, second)
	if got.Exact {
		t.Error("60 values were counted exactly")
	}
	near(t, "p", got.P, exactP(slices.Concat(first, second), 30, math.Abs(got.U-450)), 0.002)
	near(t, "p of equal values", compare(make([]float64, 30), make([]float64, 30)).P, 1, 0)
}

func TestEffectsAreMirrored(t *testing.T) {
	for a12, want := range map[float64]string{
		0.5: "negligible", 0.555: "negligible", 0.556: "small", 0.637: "small", 0.638: "medium", 0.713: "medium", 0.714: "large", 1: "large",
		0.445: "negligible", 0.444: "small", 0.363: "small", 0.362: "medium", 0.287: "medium", 0.286: "large",
	} {
		if got := (Comparison{A12: a12}).Effect(); got != want {
			t.Errorf("%v is %s, want %s", a12, got, want)
		}
	}
}
