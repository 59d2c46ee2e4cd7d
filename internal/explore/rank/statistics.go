package rank

import (
	"math"
	"slices"
)

// Comparison tells how two samples differ.
type Comparison struct {
	// U is Mann and Whitney's: the pairs in which the first sample's value is the larger, with a tie counting half.
	U float64
	// P is two-sided. It is Exact for small samples, and otherwise from the normal approximation.
	P     float64
	Exact bool
	// A12 is Vargha and Delaney's: U as a share of all pairs.
	A12 float64
}

// Effect names the size of A12 on either side of 0.5: negligible, small, medium or large.
func (c Comparison) Effect() string {
	reaches := func(limit float64) bool { return compareValues(max(c.A12, 1-c.A12), limit) >= 0 }
	switch {
	case reaches(0.714):
		return "large"
	case reaches(0.638):
		return "medium"
	case reaches(0.556):
		return "small"
	}
	return "negligible"
}

// mostExact is the number of values in both samples up to which P is exact.
const mostExact = 50

// compare takes two samples that are not empty.
func compare(first, second []float64) Comparison {
	u := 0.0
	for _, value := range first {
		u += wins(value, second)
	}
	pooled := slices.Concat(first, second)
	pairs := float64(len(first) * len(second))
	comparison := Comparison{U: u, A12: u / pairs, Exact: len(pooled) <= mostExact}
	if distance := math.Abs(u - pairs/2); comparison.Exact {
		comparison.P = exactP(pooled, min(len(first), len(second)), distance)
	} else {
		comparison.P = normalP(pooled, pairs, distance)
	}
	return comparison
}

// wins counts the values that one exceeds, and half of those that it equals.
func wins(value float64, others []float64) (count float64) {
	for _, other := range others {
		count += float64(compareValues(value, other)+1) / 2
	}
	return count
}

// exactP returns the share of all ways to draw a sample of that size whose U lies at least so far from its mean.
func exactP(pooled []float64, size int, distance float64) float64 {
	// ways[drawn][sum] counts the samples by their sum of ranks, which are doubled to make those of ties whole.
	ways := make([][]float64, size+1)
	for drawn := range ways {
		ways[drawn] = make([]float64, 2*len(pooled)*drawn+1)
	}
	ways[0][0] = 1
	for index, value := range pooled {
		rank := int(2*wins(value, pooled)) + 1
		for drawn := min(index, size-1); drawn >= 0; drawn-- {
			for sum, count := range ways[drawn] {
				ways[drawn+1][sum+rank] += count
			}
		}
	}
	var extreme, all float64
	for sum, count := range ways[size] {
		all += count
		if math.Abs(float64(sum-size*(len(pooled)+1))) >= 2*distance {
			extreme += count
		}
	}
	return extreme / all
}

// normalP corrects for ties and for continuity.
func normalP(pooled []float64, pairs, distance float64) float64 {
	if distance <= 0.5 {
		return 1
	}
	count, spread := float64(len(pooled)), 0.0
	for _, value := range pooled {
		offset := wins(value, pooled) - count/2
		spread += offset * offset
	}
	variance := pairs * spread / (count * (count - 1))
	return math.Erfc((distance - 0.5) / math.Sqrt(2*variance))
}
