// Package stats turns timings into estimates, intervals and verdicts. It knows nothing of
// where the timings come from. docs/measuring.md gives the reasons for the method.
package stats

import (
	"math"
	"slices"

	"github.com/aclements/go-moremath/stats"
)

const (
	// Confidence is that of every interval that a report shows.
	Confidence = 0.95
	// Margin is the relative difference within which two contenders are the same.
	Margin = 0.02
)

// An Estimate is a quantity with its standard error. For a ratio, the quantity is its logarithm.
type Estimate struct {
	Value, Error float64
	// Freedom is the degrees of freedom of Error. It is 0 if too little was measured to know the error.
	Freedom float64
}

// Reach returns how far the interval that misses the truth with the given risk extends to either side.
func (e Estimate) Reach(risk float64) float64 {
	switch {
	case e.Freedom <= 0:
		return math.Inf(1)
	case e.Error == 0:
		return 0
	}
	return e.Error * stats.InvCDF(stats.TDist{V: e.Freedom})(1-risk/2)
}

// Excludes reports whether the interval with the given risk leaves out zero.
func (e Estimate) Excludes(risk float64) bool { return math.Abs(e.Value) > e.Reach(risk) }

// Ratio returns the ratio whose logarithm e estimates, with the interval of the given risk.
func (e Estimate) Ratio(risk float64) Ratio {
	reach := e.Reach(risk)
	return Ratio{math.Exp(e.Value), math.Exp(e.Value - reach), math.Exp(e.Value + reach)}
}

// A Ratio is one figure over another, with a confidence interval. With too few
// samples the interval runs from 0 to infinity.
type Ratio struct{ Value, Low, High float64 }

// Bounded reports whether there were enough samples for an interval.
func (r Ratio) Bounded() bool { return !math.IsInf(r.High, 0) }

// HalfWidth returns how far the interval reaches to either side, as a fraction.
func (r Ratio) HalfWidth() float64 { return math.Sqrt(r.High/r.Low) - 1 }

// Inverse returns the ratio the other way round.
func (r Ratio) Inverse() Ratio { return Ratio{1 / r.Value, 1 / r.High, 1 / r.Low} }

// Size returns the factor between the two figures, whichever is the larger.
func (r Ratio) Size() float64 { return max(r.Value, 1/r.Value) }

// Within reports whether the whole interval lies within the margin of 1.
func (r Ratio) Within(margin float64) bool { return r.Low >= 1/(1+margin) && r.High <= 1+margin }

// Floor returns the largest relative difference that the comparison of a contender
// with itself could not rule out.
func Floor(control Ratio) float64 { return max(control.High, 1/control.Low) - 1 }

// A Verdict says how a contender stands to its baseline.
type Verdict string

// The verdicts. In a unit other than time, Faster means better and Slower means worse.
const (
	Faster  Verdict = "faster"
	Slower  Verdict = "slower"
	Same    Verdict = "same"
	Unclear Verdict = "unclear"
)

// Differs reports whether the verdict shows a difference.
func (v Verdict) Differs() bool { return v == Faster || v == Slower }

// MeanOf estimates the mean of independent values.
func MeanOf(values []float64) Estimate {
	n := float64(len(values))
	if n < 2 {
		return Estimate{Value: Mean(values)}
	}
	return Estimate{Mean(values), stats.StdDev(values) / math.Sqrt(n), n - 1}
}

// Welch estimates the mean of a less the mean of b, from runs that were not interleaved.
func Welch(a, b []float64) Estimate {
	first, second := MeanOf(a), MeanOf(b)
	difference := Estimate{Value: first.Value - second.Value}
	if min(len(a), len(b)) < fewestValues {
		return difference
	}
	va, vb := first.Error*first.Error, second.Error*second.Error
	difference.Error = math.Sqrt(va + vb)
	difference.Freedom = first.Freedom + second.Freedom
	if difference.Error > 0 {
		difference.Freedom = (va + vb) * (va + vb) / (va*va/first.Freedom + vb*vb/second.Freedom)
	}
	return difference
}

// fewestValues is the fewest for an interval on runs that nobody planned: with fewer, the spread is anyone's guess.
const fewestValues = 3

// Logarithms returns the natural logarithm of each value.
func Logarithms(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = math.Log(v)
	}
	return logs
}

// Mean returns NaN for no values.
func Mean(values []float64) float64 { return stats.Mean(values) }

// Median leaves values as they are.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Exponent returns the k for which y = c·x^k fits best, by least squares on the logarithms.
func Exponent(x, y []float64) float64 {
	x, y = Logarithms(x), Logarithms(y)
	meanX, meanY := Mean(x), Mean(y)
	covariance := 0.0
	for i := range x {
		covariance += (x[i] - meanX) * (y[i] - meanY)
	}
	return covariance / float64(len(x)-1) / stats.Variance(x)
}

// Crossing returns where a ratio that goes from r0 at x0 to r1 at x1 passes 1,
// if it is a straight line on log axes.
func Crossing(x0, r0, x1, r1 float64) float64 {
	return x0 * math.Pow(x1/x0, math.Log(r0)/math.Log(r0/r1))
}
