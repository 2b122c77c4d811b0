package result

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/stats"
)

// The units that package testing measures by itself.
const (
	TimeUnit   = "ns/op"
	BytesUnit  = "B/op"
	AllocsUnit = "allocs/op"
)

const (
	// LayoutReach is the largest factor that the placing of code alone has been seen to cause.
	LayoutReach = 1.15
	// FewestLayouts is the fewest in which a difference under LayoutReach is called.
	FewestLayouts = 6
)

// A Comparison is how one series stands to another in one unit.
type Comparison struct {
	Unit                 string
	Value, BaselineValue float64 // as Measurement.Typical gives them
	HigherIsBetter       bool

	// Ratio is the value over the baseline's. It is infinite if only the baseline's is 0.
	Ratio stats.Ratio
	// Verdict is Slower for worse and Faster for better, whichever way the unit runs.
	Verdict stats.Verdict
	// MayBeLayout says that the verdict is Unclear only because too few layouts were measured.
	MayBeLayout bool

	// The interval of how much worse the value is than the baseline's, in the unit.
	leastLoss, mostLoss float64
	// isCount is set for a figure that is counted and not timed, and so can be shown not to have grown at all.
	isCount bool
}

// Worse returns the interval of how much worse the value is than the baseline's, in the unit. A gain is negative.
func (c Comparison) Worse() (least, most float64) { return c.leastLoss, c.mostLoss }

// A Limit is how much worse than its baseline a figure may be: a fraction of the baseline's value,
// or an amount in the unit. The zero Limit allows nothing.
type Limit struct{ Fraction, Amount float64 }

// Limits holds the limit of each unit that has one.
type Limits map[string]Limit

// A Standing is how a comparison stands to a Limit.
type Standing int

// The standings.
const (
	Within Standing = iota // shown to be within the limit
	Open                   // shown to be neither
	Over                   // shown to be worse by more than the limit
)

// Against holds the comparison to a limit.
func (c Comparison) Against(limit Limit) Standing {
	allowed := limit.Amount + limit.Fraction*math.Abs(c.BaselineValue)
	switch {
	case c.mostLoss <= allowed || c.isCount && c.Verdict == stats.Same:
		return Within
	case c.Verdict == stats.Slower && c.leastLoss > allowed:
		return Over
	}
	return Open
}

// Margin returns the difference within which two contenders are the same. Whoever asks for a finer
// precision than the usual margin cares about finer differences.
func (run *Run) Margin() float64 { return min(stats.Margin, cmp.Or(run.Precision, stats.Margin)) }

// A Judge draws the conclusions from one measurement. The loop that measures and the report
// both ask it, so they cannot disagree.
type Judge struct {
	*Measurement
	run *Run
	// Strictness divides every risk of a wrong conclusion. It is 1 for the final verdict, and more
	// for a look at a measurement that could go on: see rounds.Session.Measure.
	Strictness float64
}

// Judge returns the judge of a measurement's final verdicts.
func (run *Run) Judge(m *Measurement) Judge { return Judge{m, run, 1} }

// Compare returns the time of one series against another's.
func (run *Run) Compare(m *Measurement, of, to *Series) Comparison { return run.Judge(m).Time(of, to) }

// CompareUnits returns one series against another in each unit other than time that both have.
func (run *Run) CompareUnits(m *Measurement, of, to *Series) []Comparison {
	return run.Judge(m).OtherUnits(of, to)
}

// Floor returns the noise floor of a measurement's times: the far end of its control's interval.
// The floor is 0 without a control, and infinite if too little was measured.
func (run *Run) Floor(m *Measurement) float64 { return run.Judge(m).floor(TimeUnit) }

// Time returns the time of one series against another's.
func (j Judge) Time(of, to *Series) Comparison { return j.compareCosts(of, to, TimeUnit) }

// OtherUnits returns one series against another in each unit other than time that both have.
func (j Judge) OtherUnits(of, to *Series) (comparisons []Comparison) {
	for _, unit := range j.run.Units(j.Measurement, of) {
		if !slices.Contains(j.run.Units(j.Measurement, to), unit) {
			continue
		}
		values, base := of.Figures(unit), to.Figures(unit)
		isAllocation := unit == BytesUnit || unit == AllocsUnit
		isPositive := slices.Min(values) > 0 && slices.Min(base) > 0
		if isAllocation || !isPositive || isConstant(values) && isConstant(base) && !restatesTime(unit) {
			comparisons = append(comparisons, j.compareCounts(of, to, unit))
		} else {
			comparisons = append(comparisons, j.compareCosts(of, to, unit))
		}
	}
	return comparisons
}

func isConstant(values []float64) bool { return slices.Min(values) == slices.Max(values) }

func isRate(unit string) bool {
	return strings.HasSuffix(unit, "/s") || strings.HasSuffix(unit, "/sec")
}

// RestatesTime reports whether the unit is the time in other terms, as MB/s and ns/element are.
func (c Comparison) RestatesTime() bool { return c.Unit != TimeUnit && restatesTime(c.Unit) }

func restatesTime(unit string) bool { return isRate(unit) || strings.HasPrefix(unit, "ns/") }

// risks returns the risk of the interval that is shown, and that of calling a difference where there is none.
func (j Judge) risks(of, to *Series) (shown, falseDifference float64) {
	planned := 0.0
	for _, s := range j.Series {
		if s.Baseline != "" && (!s.Control || !j.hasDesign()) {
			planned++
		}
	}
	planned = max(1, planned)
	family := planned
	if of.Baseline != to.Label && to.Baseline != of.Label {
		// The pair was picked after seeing the data, so every pair that might have been picked counts.
		n := float64(len(j.Series))
		family = max(planned, n*(n-1)/2)
	}
	shown = (1 - stats.Confidence) / family / j.Strictness
	if j.Risk == 0 {
		return shown, shown
	}
	return shown, min(shown, j.Risk*planned/family/j.Strictness)
}

// compareCosts compares a figure that varies as a time does, by its ratio.
func (j Judge) compareCosts(of, to *Series, unit string) Comparison {
	c := j.newComparison(of, to, unit)
	estimate := j.Estimate(of, to, unit)
	shown, falseDifference := j.risks(of, to)
	c.Ratio = estimate.Ratio(shown)
	c.setChange((c.Ratio.Low-1)*c.BaselineValue, (c.Ratio.High-1)*c.BaselineValue)

	margin := j.run.Margin()
	bar := 1 + max(j.floor(unit), margin/2)
	if !j.hasDesign() {
		bar = max(bar, 1+margin)
	}
	switch {
	case c.Ratio.Within(margin):
		c.Verdict = stats.Same
	case !estimate.Excludes(falseDifference) || c.Ratio.Size() <= bar:
	case c.Ratio.Size() < LayoutReach && j.layoutsRun(of) < FewestLayouts:
		c.MayBeLayout = true
	default:
		c.Verdict = c.direction(estimate.Value)
	}
	return c
}

// The runtime allocates a little of its own while a benchmark runs. A difference in allocations must be
// larger than such strays can explain.
const (
	leastAllocs = 0.002 // an op: a fifth of one more allocation in 100 ops
	leastBytes  = 0.01  // an op
	bytesShare  = 0.001 // of the baseline's bytes: the two sides run in folders whose names differ in length
	// strays bounds the runtime's own allocations in one process, and strayBytes their size.
	strays, strayBytes = 8, 1024
	// countMargin is the fraction within which two counts that vary by themselves are the same.
	countMargin = 0.01
	// countRisk is the part of a comparison's risk that goes to each of its counts.
	countRisk = 0.1
)

// compareCounts compares a figure that may be 0, or the same in every sample, by its difference.
func (j Judge) compareCounts(of, to *Series, unit string) Comparison {
	c := j.newComparison(of, to, unit)
	c.isCount = true
	values, base := of.Figures(unit), to.Figures(unit)
	var difference stats.Estimate
	switch {
	case isConstant(values) && isConstant(base):
		difference = stats.Estimate{Value: values[0] - base[0], Freedom: 1}
	case j.run.Paired && len(values) == len(base):
		difference = j.design().Difference(values, base)
	default:
		difference = stats.Welch(values, base)
	}
	shown, falseDifference := j.risks(of, to)
	reach := difference.Reach(shown)
	low, high := difference.Value-reach, difference.Value+reach
	c.setChange(low, high)
	c.Ratio = stats.Ratio{Value: c.ratioAt(difference.Value), Low: c.ratioAt(low), High: c.ratioAt(high)}

	size := math.Abs(c.BaselineValue)
	least, slack := 0.0, countMargin*size
	opsInProcess := float64(max(1, to.Samples[0].Ops*j.PerProcess))
	switch unit {
	case AllocsUnit:
		least = leastAllocs
		slack = max(slack, 2*least, strays/opsInProcess)
	case BytesUnit:
		least = max(leastBytes, bytesShare*size)
		slack = max(slack, 2*least, strays*strayBytes/opsInProcess)
	}
	switch {
	case math.Abs(difference.Value) > least && difference.Excludes(countRisk*falseDifference):
		c.Verdict = c.direction(difference.Value)
	case -slack <= low && high <= slack && (math.Abs(difference.Value) <= least || !difference.Excludes(shown/10)):
		c.Verdict = stats.Same
	}
	return c
}

func (j Judge) newComparison(of, to *Series, unit string) Comparison {
	return Comparison{
		Unit: unit, Value: j.Typical(of, unit), BaselineValue: j.Typical(to, unit),
		HigherIsBetter: isRate(unit) || slices.Contains(j.run.HigherIsBetter, unit), Verdict: stats.Unclear,
	}
}

// setChange takes the interval of the value less the baseline's.
func (c *Comparison) setChange(low, high float64) {
	c.leastLoss, c.mostLoss = low, high
	if c.HigherIsBetter {
		c.leastLoss, c.mostLoss = -high, -low
	}
}

// ratioAt returns the ratio that a given difference from the baseline's value would make.
func (c *Comparison) ratioAt(difference float64) float64 {
	if difference == 0 {
		return 1
	}
	return max(0, 1+difference/math.Abs(c.BaselineValue))
}

// direction returns the verdict on a rise or a fall that has been shown.
func (c *Comparison) direction(change float64) stats.Verdict {
	if change > 0 == c.HigherIsBetter {
		return stats.Faster
	}
	return stats.Slower
}

// Estimate returns the logarithm of one series' figures over another's.
func (j Judge) Estimate(of, to *Series, unit string) stats.Estimate {
	values, base := of.Figures(unit), to.Figures(unit)
	if unit == TimeUnit && !j.hasDesign() {
		values, base = of.Times(), to.Times()
	}
	switch {
	case !j.run.Paired || len(values) != len(base):
		return stats.Welch(stats.Logarithms(values), stats.Logarithms(base))
	case !j.hasDesign():
		return stats.Medians(values, base, j.PerProcess, j.Layouts)
	case isRate(unit): // it is the times that add up, not the rates
		return j.design().Totals(reciprocals(base), reciprocals(values)).Estimate
	}
	return j.design().Totals(values, base).Estimate
}

// LayoutsDisagree reports whether the ratio of two series' times depends on the layout by more than noise explains.
func (m *Measurement) LayoutsDisagree(of, to *Series) bool {
	return m.design().Totals(of.Figures(TimeUnit), to.Figures(TimeUnit)).LayoutsDisagree
}

func (j Judge) floor(unit string) float64 {
	i := slices.IndexFunc(j.Series, func(s *Series) bool { return s.Control })
	if i < 0 {
		return 0
	}
	control, baseline := j.Series[i], j.Find(j.Series[i].Baseline)
	j.Strictness = 1
	shown, _ := j.risks(control, baseline)
	estimate := j.Estimate(control, baseline, unit)
	if j.hasDesign() && estimate.Freedom == 1 {
		// Two pairs that disagree by chance would give a floor of hundreds of percent, and a needless caution.
		// No difference is confirmed in so few layouts, so the floor may count all four.
		estimate.Freedom = 3
	}
	return stats.Floor(estimate.Ratio(shown))
}

// hasDesign is false for the output of go test, and for folders from before the estimate was of total cost.
func (m *Measurement) hasDesign() bool { return len(m.ProcessLayouts) > 0 }

func (m *Measurement) design() stats.Design {
	return stats.Design{PerProcess: m.PerProcess, Layouts: m.ProcessLayouts}
}

// layoutsRun returns in how many layouts a series has samples. An interrupted run has fewer than it planned.
func (m *Measurement) layoutsRun(s *Series) int {
	processes := len(s.Samples) / max(1, m.PerProcess)
	if !m.hasDesign() {
		return min(m.Layouts, processes)
	}
	finished := m.ProcessLayouts[:min(processes/2*2, len(m.ProcessLayouts))]
	return len(slices.Compact(slices.Sorted(slices.Values(finished))))
}
