// Package stats turns timings into ratios, intervals and verdicts.
// docs/measuring.md gives the reasons for the method.
package stats

import (
	"math"
	"slices"

	"github.com/aclements/go-moremath/stats"
)

const (
	// Confidence holds for all the intervals of one workload together.
	Confidence = 0.95
	// Margin is the relative difference within which two engines are the same.
	Margin = 0.02

	minGroups = 3 // with fewer, the spread itself is anyone's guess
)

// A Ratio is one time over another, with a confidence interval. With too few
// samples the interval runs from 0 to infinity.
type Ratio struct{ Value, Low, High float64 }

// Bounded reports whether there were enough samples for an interval.
func (r Ratio) Bounded() bool { return !math.IsInf(r.High, 0) }

// HalfWidth returns how far the interval reaches to either side, as a fraction.
func (r Ratio) HalfWidth() float64 { return math.Sqrt(r.High/r.Low) - 1 }

// Inverse returns the ratio the other way round.
func (r Ratio) Inverse() Ratio { return Ratio{1 / r.Value, 1 / r.High, 1 / r.Low} }

// Paired estimates times over base from rounds that ran side by side, perProcess
// of them in each process. Rounds of one process share a heap layout and are not
// independent, so each process counts once, as the median of its log ratios. The
// interval is Yuen's for the trimmed mean of those, widened so that the given
// number of such intervals all hold together (Bonferroni).
func Paired(times, base []float64, perProcess, comparisons int) Ratio {
	return trimmed(processMedians(times, base, perProcess), comparisons)
}

func processMedians(times, base []float64, perProcess int) (medians []float64) {
	logs := make([]float64, min(len(times), len(base)))
	for i := range logs {
		logs[i] = math.Log(times[i] / base[i])
	}
	for process := range slices.Chunk(logs, perProcess) {
		medians = append(medians, Median(process))
	}
	return medians
}

// trimmed returns the ratio whose logarithm the independent medians estimate. It overwrites them.
func trimmed(medians []float64, comparisons int) Ratio {
	slices.Sort(medians)
	n := len(medians)
	trim := n / 8 // from each end; with fewer than 8, trimming costs more power than it saves
	kept := medians[trim : n-trim]
	if len(kept) < minGroups {
		return unbounded(stats.Mean(kept))
	}
	mean, low, high := stats.Mean(kept), kept[0], kept[len(kept)-1]
	for i, m := range medians {
		medians[i] = min(max(m, low), high)
	}
	variance := stats.Variance(medians) * float64(n-1) / float64(len(kept)*(len(kept)-1))
	return interval(mean, variance, float64(len(kept)-1), comparisons)
}

// Unpaired estimates times over base from runs that were not interleaved, with
// Welch's interval on the logarithms.
func Unpaired(times, base []float64, comparisons int) Ratio {
	a, b := logarithms(times), logarithms(base)
	mean := stats.Mean(a) - stats.Mean(b)
	if min(len(a), len(b)) < minGroups {
		return unbounded(mean)
	}
	na, nb := float64(len(a)), float64(len(b))
	va, vb := stats.Variance(a)/na, stats.Variance(b)/nb
	return interval(mean, va+vb, (va+vb)*(va+vb)/(va*va/(na-1)+vb*vb/(nb-1)), comparisons)
}

func unbounded(logRatio float64) Ratio { return Ratio{math.Exp(logRatio), 0, math.Inf(1)} }

func interval(mean, variance, freedom float64, comparisons int) Ratio {
	half := 0.0
	if variance > 0 {
		tail := (1 - Confidence) / 2 / float64(max(1, comparisons))
		half = stats.InvCDF(stats.TDist{V: freedom})(1-tail) * math.Sqrt(variance)
	}
	return Ratio{math.Exp(mean), math.Exp(mean - half), math.Exp(mean + half)}
}

func logarithms(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = math.Log(v)
	}
	return logs
}

// Median leaves values as they are.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Floor returns the largest relative difference that the comparison of an engine
// with itself could not rule out.
func Floor(control Ratio) float64 { return max(control.High, 1/control.Low) - 1 }

// A Verdict says how an engine stands to its baseline.
type Verdict string

// The verdicts.
const (
	Faster  Verdict = "faster"
	Slower  Verdict = "slower"
	Same    Verdict = "same"
	Unclear Verdict = "unclear"
)

// Judge calls a difference only if the interval excludes 1 and the estimate is
// outside both the noise floor and the margin.
func Judge(r Ratio, floor float64) Verdict { return JudgeWithin(r, floor, Margin) }

// JudgeWithin is Judge with another margin.
func JudgeWithin(r Ratio, floor, margin float64) Verdict {
	bar := 1 + max(floor, margin)
	switch {
	case r.Low >= 1/(1+margin) && r.High <= 1+margin:
		return Same
	case r.High < 1 && r.Value < 1/bar:
		return Faster
	case r.Low > 1 && r.Value > bar:
		return Slower
	}
	return Unclear
}

// TimesLonger returns about how many times the measuring an unclear ratio needs for a verdict,
// if its estimate is the truth. An interval narrows with the root of the time.
func TimesLonger(r Ratio, floor float64) float64 {
	const safety = 0.7 // the next estimate will be off too
	distance := math.Abs(math.Log(r.Value))
	needed, now := distance, max(r.HalfWidth(), floor)
	if distance < Margin { // the verdict in reach is "same"
		needed, now = max(Margin-distance, Margin/4), r.HalfWidth()
	}
	narrower := now / (safety * needed)
	return max(2, narrower*narrower)
}

// Exponent returns the k for which y = c·x^k fits best, by least squares on the logarithms.
func Exponent(x, y []float64) float64 {
	x, y = logarithms(x), logarithms(y)
	meanX, meanY, covariance := stats.Mean(x), stats.Mean(y), 0.0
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
