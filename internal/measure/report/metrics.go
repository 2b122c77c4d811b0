package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A Metric is a figure beside the time: allocations, or a benchmark's own unit.
type Metric struct {
	Unit   string
	values []float64
}

// metrics returns the figures that were measured for a series. Of imported
// benchmarks, even allocations are custom: go test gives them only if asked.
func (w *Workload) metrics(series *result.Series) (metrics []*Metric) {
	add := func(unit string, value float64) {
		m := find(metrics, func(m *Metric) bool { return m.Unit == unit })
		if m == nil {
			m = &Metric{Unit: unit}
			metrics = append(metrics, m)
		}
		m.values = append(m.values, value)
	}
	imported := w.Kind == result.Benchmark && !w.report.Paired
	for _, sample := range series.Samples {
		if !w.WholeProcess && !imported {
			add("B/op", sample.BytesPerOp)
			add("allocs/op", sample.AllocsPerOp)
		}
		for _, custom := range sample.Custom {
			if !math.IsNaN(custom.Value) && !math.IsInf(custom.Value, 0) { // JSON has no such numbers
				add(custom.Unit, custom.Value)
			}
		}
	}
	return metrics
}

func (m *Metric) median() float64 { return stats.Median(m.values) }

// String writes the median. Nil, for a row that lacks the unit, is written as nothing.
func (m *Metric) String() string {
	if m == nil {
		return ""
	}
	median := m.median()
	if median == math.Trunc(median) {
		return fmt.Sprintf("%.0f", median)
	}
	return Number(median)
}

// differs reports whether no sample of one lies among those of the other. Of
// figures that vary it takes five each, which chance would part once in 126 times.
func (m *Metric) differs(other *Metric) bool {
	low, high := slices.Min(m.values), slices.Max(m.values)
	otherLow, otherHigh := slices.Min(other.values), slices.Max(other.values)
	exact := low == high && otherLow == otherHigh
	enough := min(len(m.values), len(other.values)) >= 5
	large := math.Abs(m.median()-other.median()) > stats.Margin*math.Abs(other.median())
	return (high < otherLow || otherHigh < low) && (exact || enough && large)
}

func (row *Row) metric(unit string) *Metric {
	return find(row.Metrics, func(m *Metric) bool { return m.Unit == unit })
}

// metricsText words all the figures, such as "16 B/op, 1 allocs/op".
func (row *Row) metricsText() (text string) {
	for _, m := range row.Metrics {
		text = join(", ", text, m.String()+" "+m.Unit)
	}
	return text
}

// untimedLines gives the figures of the benchmarks that report no time, from one file to the next.
func (r *Report) untimedLines() (lines []string) {
	for _, w := range r.ranked() {
		var figures []string
		for _, row := range w.Untimed {
			figures = append(figures, row.metricsText())
		}
		if len(figures) > 0 {
			lines = append(lines, w.Title()+": "+strings.Join(figures, " → "))
		}
	}
	return lines
}

// metricChanges words the figures that differ, such as "0 → 2 allocs/op".
func (p Pair) metricChanges() (changes []string) {
	for _, now := range p.Of.Metrics {
		before := p.To.metric(now.Unit)
		restatesTime := strings.HasSuffix(now.Unit, "/s") || strings.HasPrefix(now.Unit, "ns/")
		if before != nil && !restatesTime && now.differs(before) {
			changes = append(changes, fmt.Sprintf("%v → %v %s", before, now, now.Unit))
		}
	}
	return changes
}
