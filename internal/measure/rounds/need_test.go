package rounds

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

func TestALargeDifferenceThatIsNotShownGetsMoreLayouts(t *testing.T) {
	// needed returns the layouts to confirm a ratio of 2.5, in four pairs of layouts that differ by the spread.
	needed := func(spread float64) (stats.Verdict, int) {
		base, work := &result.Series{Label: "base"}, &result.Series{Label: "work", Baseline: "base"}
		m := &result.Measurement{PerProcess: 1, Layouts: 8, Risk: 1e-4, Series: []*result.Series{base, work}}
		for layout := range m.Layouts {
			m.ProcessLayouts = append(m.ProcessLayouts, layout)
			base.Samples = append(base.Samples, result.Sample{NsPerOp: 1})
			work.Samples = append(work.Samples, result.Sample{NsPerOp: 2.5 + spread*(float64(layout/2)-1.5)})
		}
		c := (&result.Run{Paired: true}).Compare(m, work, base)
		return c.Verdict, layoutsToConfirm(c)
	}
	verdict, layouts := needed(0.01)
	assert.Equal(t, stats.Slower, verdict)
	assert.Equal(t, layoutsForLarge, layouts)

	verdict, layouts = needed(0.3)
	assert.Equal(t, stats.Unclear, verdict)
	assert.Equal(t, layoutsForSmall, layouts)
}
