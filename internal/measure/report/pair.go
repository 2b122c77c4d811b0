package report

import (
	"fmt"
	"math"
	"strconv"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// layoutReach is the largest factor that the placing of code alone has been seen to cause.
const layoutReach = 1.15

// A Pair is one row's time over another's. Every factor in every output is written by its methods.
type Pair struct {
	Workload *Workload
	Of, To   *Row
	Ratio    stats.Ratio
	Verdict  stats.Verdict

	isLayoutDoubt bool
}

func (p Pair) reversed() Pair {
	return p.Workload.compare(p.To, p.Of)
}

// differs reports whether a difference is shown.
func (p Pair) differs() bool { return p.Verdict == stats.Faster || p.Verdict == stats.Slower }

// size is the factor between the two times, whichever is larger.
func (p Pair) size() float64 { return max(p.Ratio.Value, 1/p.Ratio.Value) }

func (p Pair) mayBeLayout() bool {
	return p.isLayoutDoubt
}

// factor writes a number of times. Close to 1, three digits would hide the difference.
func factor(times float64) string {
	if times < 1.1 {
		return strconv.FormatFloat(times, 'f', 3, 64) + "×"
	}
	return Number(times) + "×"
}

// direction words a ratio, such as "12.3× faster".
func direction(ratio float64) string {
	if ratio < 1 {
		return factor(1/ratio) + " faster"
	}
	return factor(ratio) + " slower"
}

// Says words the verdict, such as "12.3× faster".
func (p Pair) Says() string {
	switch {
	case p.To == nil:
		return ""
	case p.Of.Control:
		return "control"
	case p.differs():
		return direction(p.Ratio.Value) + p.layoutMark()
	}
	return string(p.Verdict)
}

// Sentence is Says with the other row's name, such as "12.3× faster than queue".
func (p Pair) Sentence() string {
	switch {
	case p.differs():
		return direction(p.Ratio.Value) + " than " + p.To.Label + p.layoutMark()
	case p.Verdict == stats.Same:
		return "the same as " + p.To.Label
	case p.Verdict == stats.Unclear:
		return "unclear against " + p.To.Label
	}
	return ""
}

func (p Pair) layoutMark() string {
	if p.mayBeLayout() {
		return " (may be layout)"
	}
	return ""
}

// Interval words the confidence interval. After a factor it runs the same way as the factor.
func (p Pair) Interval() string {
	r := p.Ratio
	switch {
	case p.To == nil:
		return ""
	case !r.Bounded():
		return "about " + direction(r.Value) + ", from too few samples"
	case p.Verdict == stats.Faster:
		return factor(1/r.High) + " to " + factor(1/r.Low)
	case p.Verdict == stats.Slower:
		return factor(r.Low) + " to " + factor(r.High)
	}
	text := direction(r.Low) + " to " + direction(r.High)
	isOneSided := r.Low > 1 || r.High < 1
	if p.Verdict == stats.Unclear && isOneSided && p.size() <= 1+p.Workload.Floor {
		text += ", but within the noise floor"
	}
	return text
}

// timesLonger is how many times the measuring a clear verdict would need. It is
// 0 if the verdict is clear, or if there is no interval to judge by.
func (p Pair) timesLonger() float64 {
	if p.Verdict != stats.Unclear || !p.Ratio.Bounded() || math.IsInf(p.Workload.Floor, 0) {
		return 0
	}
	return p.Workload.report.TimesLonger(p.Workload.Measurement, p.Of.Series, p.To.Series)
}

// Needs says what would make an unclear verdict clear, such as "needs about --time 4m".
func (p Pair) Needs() string {
	if p.Verdict != stats.Unclear {
		return ""
	}
	r, times := p.Workload.report, p.timesLonger()
	switch {
	case times == 0 && r.Paired:
		return "needs a longer --time"
	case times == 0:
		return "needs a higher -count"
	case !r.Paired:
		return "needs about -count " + roughly(math.Ceil(min(times, 1e4)*float64(len(p.Of.Samples))))
	}
	return "needs " + timeFlag(times*r.seconds())
}

// timeFlag rounds up to a value that a person would type.
func timeFlag(seconds float64) string {
	const minute, hour, day = 60, 3600, 86400
	switch {
	case seconds <= 90:
		return fmt.Sprintf("about --time %.0fs", 5*math.Ceil(seconds/5))
	case seconds <= 90*minute:
		return fmt.Sprintf("about --time %.0fm", math.Ceil(seconds/minute))
	case seconds <= day:
		return fmt.Sprintf("about --time %.0fh", math.Ceil(seconds/hour))
	}
	return "a --time of over a day"
}

// seconds is the time that the rounds took. Where a folder does not say, its samples add up to nearly that.
func (r *Report) seconds() (total float64) {
	for _, m := range r.Measurements {
		total += m.Seconds
	}
	if total > 0 {
		return total
	}
	for _, m := range r.Measurements {
		for _, series := range m.Series {
			for _, sample := range series.Samples {
				total += sampleTime(sample) / 1e9
			}
		}
	}
	return total
}

// sampleTime is how many nanoseconds a sample lasted.
func sampleTime(s result.Sample) float64 { return float64(s.Ops) * s.NsPerOp }

// Subject names what is compared, within the whole run.
func (p Pair) Subject() string { return p.Workload.Title() + ": " + p.Of.Label }
