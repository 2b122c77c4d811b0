package report

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/stats"
)

// The charts place things by percentages across and pixels down, so that they
// fit any screen while their text keeps its size.

// A logAxis maps values to percentages.
type logAxis struct{ low, high float64 }

// axisOver returns an axis with a little room around the values.
func axisOver(values []float64) logAxis {
	low, high := slices.Min(values), slices.Max(values)
	room := max(1.02, math.Pow(high/low, 0.05))
	return logAxis{low / room, high * room}
}

func (a logAxis) at(v float64) float64 {
	return min(100, max(0, 100*math.Log(v/a.low)/math.Log(a.high/a.low)))
}

// ticks returns at most the given number of round values.
func (a logAxis) ticks(most int) (ticks []float64) {
	if a.high/a.low < 3 {
		span := a.high - a.low
		step := math.Pow(10, math.Floor(math.Log10(span/float64(most))))
		for i := 0; span/step > float64(most); i++ {
			step *= [...]float64{2, 2.5, 2}[i%3]
		}
		for v := math.Ceil(a.low/step) * step; v <= a.high; v += step {
			ticks = append(ticks, v)
		}
		return ticks
	}
	for _, spacing := range []struct {
		multiples []float64
		decades   int
	}{{[]float64{1, 2, 5}, 1}, {[]float64{1, 3}, 1}, {[]float64{1}, 1}, {[]float64{1}, 2}, {[]float64{1}, 4}} {
		ticks = nil
		for power := -12; power <= 12; power += spacing.decades {
			for _, multiple := range spacing.multiples {
				v := multiple * math.Pow10(power)
				if a.low <= v && v <= a.high {
					ticks = append(ticks, v)
				}
			}
		}
		if len(ticks) <= most {
			break
		}
	}
	return ticks
}

func tickLabel(v float64) string {
	switch {
	case v >= 1e6:
		return tickLabel(v/1e6) + "M"
	case v >= 1e3 && math.Mod(v, 100) == 0:
		return tickLabel(v/1e3) + "k"
	}
	return strconv.FormatFloat(v, 'f', -1, 32)
}

// A drawing is SVG in the making. Whoever adds a user's text escapes it.
type drawing struct{ strings.Builder }

func newDrawing(class string, height int, label string) *drawing {
	d := new(drawing)
	d.add(`<svg class="%s" width="100%%" height="%d" role="img" aria-label="%s">`,
		class, height, html.EscapeString(label))
	return d
}

func (d *drawing) add(format string, args ...any) { fmt.Fprintf(d, format, args...) }

func (d *drawing) done() template.HTML { return template.HTML(d.String() + "</svg>") }

const ratioTicks = 5

// A RatioAxis is shared by the charts of some pairs, so that their bars can be compared.
type RatioAxis struct{ logAxis }

func axisOfPairs(pairs []Pair) RatioAxis {
	values := []float64{1}
	for _, p := range pairs {
		r := p.Ratio
		if p.To != nil && r.Bounded() {
			values = append(values, max(r.Low, r.Value/4), min(r.High, r.Value*4))
		} else if p.To != nil {
			values = append(values, r.Value)
		}
	}
	return RatioAxis{axisOver(values)}
}

// RatioAxis spans the workload's rows and its control.
func (w *Workload) RatioAxis() RatioAxis {
	pairs := w.pairs()
	if w.Control != nil {
		pairs = append(pairs, w.Control.Pair)
	}
	return axisOfPairs(pairs)
}

// RatioAxis spans the findings.
func (a Answer) RatioAxis() RatioAxis {
	var pairs []Pair
	for _, f := range a.Findings {
		pairs = append(pairs, f.Pair)
	}
	return axisOfPairs(pairs)
}

// Chart draws a bar from 1 to the pair's ratio, and the interval, over the noise floor.
func (a RatioAxis) Chart(p Pair) template.HTML {
	if p.To == nil {
		return ""
	}
	d := newDrawing("ratio", 24, p.Says())
	low, high := a.at(1/(1+p.Workload.Floor)), a.at(1+p.Workload.Floor)
	d.add(`<rect class="floor" x="%.1f%%" width="%.1f%%" height="24"/>`, low, high-low)
	for _, tick := range a.ticks(ratioTicks) {
		d.add(`<line class="grid" x1="%.1f%%" x2="%.1[1]f%%" y2="24"/>`, a.at(tick))
	}
	x, one := a.at(p.Ratio.Value), a.at(1)
	d.add(`<line class="one" x1="%.1f%%" x2="%.1[1]f%%" y2="24"/>`, one)
	d.add(`<rect class="bar %s" x="%.1f%%" width="%.1f%%" y="5" height="14"/>`, p.Verdict, min(x, one), math.Abs(x-one))
	d.add(`<line class="interval" x1="%.1f%%" x2="%.1f%%" y1="12" y2="12"/>`, a.at(p.Ratio.Low), a.at(p.Ratio.High))
	d.add(`<circle cx="%.1f%%" cy="12" r="3"/>`, x)
	return d.done()
}

// Scale labels the axis. To the left of 1 it counts times faster, as the verdicts do.
func (a RatioAxis) Scale() template.HTML {
	d := newDrawing("scale", 16, "times faster or slower, on a log scale")
	for _, tick := range a.ticks(ratioTicks) {
		d.add(`<text x="%.1f%%" y="12" text-anchor="middle">%s×</text>`, a.at(tick), tickLabel(max(tick, 1/tick)))
	}
	return d.done()
}

// ticks are round factors on both sides of 1.
func (a RatioAxis) ticks(most int) []float64 {
	reach := max(a.high, 1/a.low)
	share := math.Log(reach) / math.Log(a.high/a.low) // of the axis that the longer side takes
	ticks := []float64{1}
	for _, times := range (logAxis{1, reach}).ticks(max(2, int(share*float64(most)))) {
		ticks = append(ticks, times, 1/times)
	}
	slices.Sort(ticks)
	return filter(slices.Compact(ticks), func(v float64) bool { return a.low <= v && v <= a.high })
}

// RoundsChart draws the samples in order, from 20% below their median to 25% above.
func (row *Row) RoundsChart() template.HTML {
	times, axis := row.Times(), logAxis{0.8, 1.25}
	median := stats.Median(times)
	d := newDrawing("rounds", 24, plural(len(times), "round"))
	d.add(`<svg viewBox="0 0 %d 100" preserveAspectRatio="none"><path class="grid" d="M0 50H%[1]d"/>`,
		max(1, len(times)-1))
	d.add(`<polyline points="`)
	for i, t := range times {
		d.add("%d,%.0f ", i, 100-axis.at(t/median))
	}
	d.add(`"/></svg>`)
	return d.done()
}
