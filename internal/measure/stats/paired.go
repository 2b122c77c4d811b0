package stats

import (
	"math"
	"slices"

	"github.com/aclements/go-moremath/stats"
)

// A Design says which rounds of a measurement share their luck.
//
// The rounds of one process share a heap. Processes 2k and 2k+1 are a couple: they start their contenders in
// opposite orders, and run twin layouts whose luck in alignment cancels. Couples that run the same
// pair of twins share whatever luck is left in that order of the functions.
type Design struct {
	PerProcess int   // rounds
	Layouts    []int // the layout that each process ran; layouts 2k and 2k+1 are twins
}

// Couples returns the mean of the values in each couple of processes. An unfinished couple is left out.
func (d Design) Couples(values []float64) (means []float64) {
	size := 2 * d.PerProcess
	for couple := range slices.Chunk(values, size) {
		if len(couple) == size && 2*len(means) < len(d.Layouts) {
			means = append(means, Mean(couple))
		}
	}
	return means
}

// A Totals compares two contenders by all the time that they took. A rare flush or a collection is part
// of a program's cost, and a median or a trimmed mean would drop it.
type Totals struct {
	Estimate
	// Pairs is how many pairs of twin layouts were run: 1 in a single layout.
	Pairs int
	// LayoutsDisagree is set if the pairs differ by more than the noise within them explains.
	LayoutsDisagree bool
}

// disagreement is the ratio of the variance between pairs of layouts to the variance within them above which
// the layouts count as disagreeing. Chance alone passes it about one time in five, which costs only some linking.
const disagreement = 2.5

// Totals estimates the logarithm of the total of costs over the total of base, from the same rounds.
//
// The error comes from how the pairs of layouts differ, since more rounds in the same layouts do not
// wear down their luck. Two pairs say next to nothing about that, so while two pairs agree, and in
// a single layout, the error comes from how the couples differ.
func (d Design) Totals(costs, base []float64) Totals {
	of, to := d.Couples(costs), d.Couples(base)
	if len(of) == 0 {
		return Totals{Estimate: Estimate{Value: math.Log(Mean(costs) / Mean(base))}}
	}
	ofPairs, toPairs := d.byPair(of), d.byPair(to)
	ofMeans, toMeans := means(ofPairs), means(toPairs)
	byCouple := ratioOfMeans(of, to)
	totals := Totals{Estimate: ratioOfMeans(ofMeans, toMeans), Pairs: len(ofPairs)}
	if totals.Pairs == 1 {
		totals.Estimate = byCouple
		return totals
	}

	var squares float64
	for i := range ofPairs {
		if n := float64(len(ofPairs[i])); n > 1 {
			within := ratioOfMeans(ofPairs[i], toPairs[i]).Error
			squares += within * within * n * (n - 1)
		}
	}
	repeats := float64(len(of) - totals.Pairs)
	noise := squares / max(1, repeats) / float64(len(of)) // the variance of the estimate if layouts have no luck
	totals.LayoutsDisagree = totals.Error*totals.Error > disagreement*noise
	if totals.Pairs == 2 && repeats > 0 && !totals.LayoutsDisagree {
		totals.Error = max(totals.Error, byCouple.Error)
		totals.Freedom = byCouple.Freedom
	}
	return totals
}

// byPair groups the couples' values by the pair of layouts that they ran.
func (d Design) byPair(couples []float64) (groups [][]float64) {
	var pairs []int
	for couple, value := range couples {
		pair := d.Layouts[2*couple] / 2
		if !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
			groups = append(groups, nil)
		}
		i := slices.Index(pairs, pair)
		groups[i] = append(groups[i], value)
	}
	return groups
}

func means(groups [][]float64) []float64 {
	all := make([]float64, len(groups))
	for i, group := range groups {
		all[i] = Mean(group)
	}
	return all
}

// ratioOfMeans estimates the logarithm of the mean of a over the mean of b, by the delta method.
// The values a[i] and b[i] were taken together, so what slowed both cancels.
func ratioOfMeans(a, b []float64) Estimate {
	meanA, meanB := Mean(a), Mean(b)
	residuals := make([]float64, len(a))
	for i := range a {
		residuals[i] = a[i]/meanA - b[i]/meanB
	}
	estimate := MeanOf(residuals)
	estimate.Value = math.Log(meanA / meanB)
	return estimate
}

// Difference estimates the mean of values less the mean of base, for a figure that no layout changes.
func (d Design) Difference(values, base []float64) Estimate {
	differences := make([]float64, min(len(values), len(base)))
	for i := range differences {
		differences[i] = values[i] - base[i]
	}
	return MeanOf(means(slices.Collect(slices.Chunk(differences, d.PerProcess))))
}

// Medians is the estimator of the result folders that record no Design, in which process p ran layout
// p mod layouts. Their samples were too short to hold a rare cost, and some were upset by other programs.
//
// A process counts as the median of its log ratios, and a pair of twin layouts as the mean of its two.
// The estimate is the mean of those, less the highest and lowest eighth, with Yuen's error.
func Medians(times, base []float64, perProcess, layouts int) Estimate {
	logs := make([]float64, min(len(times), len(base)))
	for i := range logs {
		logs[i] = math.Log(times[i] / base[i])
	}
	var medians []float64
	for process := range slices.Chunk(logs, perProcess) {
		medians = append(medians, Median(process))
	}
	if layouts < 2 || len(medians) < 2 {
		return trimmedMean(medians)
	}
	ofLayout := make([][]float64, min(layouts, len(medians)))
	for process, median := range medians {
		ofLayout[process%layouts] = append(ofLayout[process%layouts], median)
	}
	var pairs []float64
	for n := 0; n+1 < len(ofLayout); n += 2 { // a layout whose twin never ran is left out
		pairs = append(pairs, (Median(ofLayout[n])+Median(ofLayout[n+1]))/2)
	}
	return trimmedMean(pairs)
}

// trimmedMean overwrites the values.
func trimmedMean(values []float64) Estimate {
	slices.Sort(values)
	n := len(values)
	kept := values[n/8 : n-n/8]
	mean := Mean(kept)
	if len(kept) < fewestValues {
		return Estimate{Value: mean}
	}
	low, high := kept[0], kept[len(kept)-1]
	for i, v := range values {
		values[i] = min(max(v, low), high)
	}
	variance := stats.Variance(values) * float64(n-1) / float64(len(kept)*(len(kept)-1))
	return Estimate{mean, math.Sqrt(variance), float64(len(kept) - 1)}
}
