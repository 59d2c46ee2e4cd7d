// Package normal says how well a normal distribution fits a sample, and how often a value will then lie far from the mean.
package normal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Beyond returns the chance that a further value lies at least so many standard deviations from the mean,
// where both were estimated from count values. That makes it Student's t, and higher than the normal table says.
func Beyond(deviations float64, count int) float64 {
	n := float64(count)
	return 2 * distuv.StudentsT{Sigma: 1, Nu: n - 1}.CDF(-deviations/math.Sqrt(1+1/n))
}

// MostValues is the largest sample for which ShapiroWilk's approximation holds.
const MostValues = 5000

func polynomial(x float64, coefficients ...float64) (sum float64) {
	for _, coefficient := range slices.Backward(coefficients) {
		sum = sum*x + coefficient
	}
	return sum
}

// ShapiroWilk returns the statistic W and its p-value, by Royston's approximation (Applied Statistics 44, 1995,
// remark AS R94). It needs from 3 to MostValues values that are not all the same.
func ShapiroWilk(values []float64) (w, p float64) {
	sorted, n := slices.Sorted(slices.Values(values)), float64(len(values))
	weighted := 0.0
	for index, weight := range weights(len(values)) {
		weighted += weight * (sorted[len(sorted)-1-index] - sorted[index])
	}
	w = min(weighted*weighted/(stat.Variance(sorted, nil)*(n-1)), 1)
	switch y := math.Log(1 - w); {
	case n == 3:
		return w, max(6/math.Pi*(math.Asin(math.Sqrt(w))-math.Pi/3), 0)
	case n > 11:
		logN := math.Log(n)
		return w, distuv.Normal{Mu: polynomial(logN, -1.5861, -0.31082, -0.083751, 0.0038915), Sigma: math.Exp(polynomial(logN, -0.4803, -0.082676, 0.0030302))}.Survival(y)
	default:
		gamma := polynomial(n, -2.273, 0.459)
		if y >= gamma {
			return w, 0
		}
		fitted := distuv.Normal{Mu: polynomial(n, 0.544, -0.39978, 0.025054, -0.0006714), Sigma: math.Exp(polynomial(n, 1.3822, -0.77857, 0.062767, -0.0020322))}
		return w, fitted.Survival(-math.Log(gamma - y))
	}
}

// weights returns those of the differences between the largest and the smallest value, the next two, and so on.
func weights(count int) []float64 {
	if count == 3 {
		return []float64{math.Sqrt(0.5)}
	}
	n, scores, squares := float64(count), make([]float64, count/2), 0.0
	for index := range scores {
		scores[index] = -distuv.UnitNormal.Quantile((float64(index) + 0.625) / (n + 0.25))
		squares += 2 * scores[index] * scores[index]
	}
	corrections := [][]float64{{0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056}, {0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633}}
	if count <= 5 {
		corrections = corrections[:1]
	}
	rest, share := squares, 1.0
	for index, coefficients := range corrections {
		rest -= 2 * scores[index] * scores[index]
		scores[index] = scores[index]/math.Sqrt(squares) + polynomial(1/math.Sqrt(n), coefficients...)
		share -= 2 * scores[index] * scores[index]
	}
	for index := len(corrections); index < len(scores); index++ {
		scores[index] /= math.Sqrt(rest / share)
	}
	return scores
}
