package result

import (
	"slices"

	"github.com/boardbench/boardbench/internal/measure/stats"
)

// Typical returns the one figure that stands for a series in a unit: its total over all ops, or a median
// where the measurement has no design. The series must have the unit.
func (m *Measurement) Typical(s *Series, unit string) float64 {
	if !m.hasDesign() {
		return stats.Median(s.Figures(unit))
	}
	return s.mean(unit)
}

// mean returns the figure that one sample of all the series' ops would have had.
func (s *Series) mean(unit string) float64 {
	switch values := s.Figures(unit); {
	case isConstant(values):
		return values[0]
	case isRate(unit) && slices.Min(values) > 0:
		return 1 / stats.Mean(reciprocals(values))
	default:
		return stats.Mean(values)
	}
}

// Combine returns one sample with all the ops of several. Custom metrics are averaged.
func Combine(samples []Sample) Sample {
	if len(samples) == 1 {
		return samples[0]
	}
	var ops, ns, work, bytes, allocs float64
	for _, s := range samples {
		n := float64(s.Ops)
		ops += n
		ns += n * s.NsPerOp
		work += n * s.NsPerOp / s.NsPerUnit
		bytes += n * s.BytesPerOp
		allocs += n * s.AllocsPerOp
	}
	combined := Sample{
		Ops: int(ops), NsPerOp: ns / ops, NsPerUnit: ns / work, BytesPerOp: bytes / ops, AllocsPerOp: allocs / ops,
	}
	all := Series{Samples: samples}
	for _, metric := range samples[0].Custom {
		combined.Custom = append(combined.Custom, Metric{metric.Unit, all.mean(metric.Unit)})
	}
	return combined
}

// TypicalPerUnit is Typical for Sample.NsPerUnit. Rounds that hold more work weigh more.
func (m *Measurement) TypicalPerUnit(s *Series) float64 {
	if !m.hasDesign() {
		return stats.Median(s.Times())
	}
	work := s.Values(func(s Sample) float64 { return s.NsPerOp / s.NsPerUnit })
	return stats.Mean(s.Figures(TimeUnit)) / stats.Mean(work)
}

func reciprocals(values []float64) []float64 {
	inverses := make([]float64, len(values))
	for i, v := range values {
		inverses[i] = 1 / v
	}
	return inverses
}

// Units returns the units other than time in which a series was measured.
func (run *Run) Units(m *Measurement, s *Series) (units []string) {
	if run.countsAllocations(m) && len(s.Samples) > 0 {
		units = []string{BytesUnit, AllocsUnit}
	}
	for _, sample := range s.Samples {
		for _, metric := range sample.Custom {
			if !slices.Contains(units, metric.Unit) {
				units = append(units, metric.Unit)
			}
		}
	}
	return units
}

// Figures returns the series' values in a unit, from the samples that have it.
func (s *Series) Figures(unit string) (values []float64) {
	for _, sample := range s.Samples {
		i := slices.IndexFunc(sample.Custom, func(m Metric) bool { return m.Unit == unit })
		switch {
		case i >= 0:
			values = append(values, sample.Custom[i].Value)
		case unit == TimeUnit:
			values = append(values, sample.NsPerOp)
		case unit == BytesUnit:
			values = append(values, sample.BytesPerOp)
		case unit == AllocsUnit:
			values = append(values, sample.AllocsPerOp)
		}
	}
	return values
}
