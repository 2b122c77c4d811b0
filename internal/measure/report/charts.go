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

func (w *Workload) ratioAxis() logAxis {
	values := []float64{1}
	for _, row := range w.All() {
		r := row.Ratio
		if row.Baseline != "" && r.Bounded() {
			values = append(values, max(r.Low, r.Value/4), min(r.High, r.Value*4))
		} else if row.Baseline != "" {
			values = append(values, r.Value)
		}
	}
	return axisOver(values)
}

// RatioChart draws one row: a bar from 1 to its ratio, and the interval, over the noise floor.
func (w *Workload) RatioChart(row *Row) template.HTML {
	axis, d := w.ratioAxis(), newDrawing("ratio", 28, "ratio "+row.RatioText())
	if w.Floor > 0 {
		low, high := axis.at(1/(1+w.Floor)), axis.at(1+w.Floor)
		d.add(`<rect class="floor" x="%.1f%%" width="%.1f%%" height="28"/>`, low, high-low)
	}
	for _, tick := range axis.ticks(ratioTicks) {
		d.add(`<line class="grid" x1="%.1f%%" x2="%.1[1]f%%" y2="28"/>`, axis.at(tick))
	}
	one := axis.at(1)
	d.add(`<line class="one" x1="%.1f%%" x2="%.1[1]f%%" y2="28"/>`, one)
	if row.Baseline != "" {
		x, low, high := axis.at(row.Ratio.Value), axis.at(row.Ratio.Low), axis.at(row.Ratio.High)
		d.add(`<rect class="bar %s" x="%.1f%%" width="%.1f%%" y="6" height="16"/>`,
			row.Verdict, min(x, one), math.Abs(x-one))
		d.add(`<line class="interval" x1="%.1f%%" x2="%.1f%%" y1="14" y2="14"/>`, low, high)
		d.add(`<circle cx="%.1f%%" cy="14" r="3"/>`, x)
	}
	return d.done()
}

// RatioScale labels the axis of RatioChart.
func (w *Workload) RatioScale() template.HTML {
	axis, d := w.ratioAxis(), newDrawing("scale", 16, "time over the baseline's, on a log scale")
	for _, tick := range axis.ticks(ratioTicks) {
		d.add(`<text x="%.1f%%" y="12" text-anchor="middle">%s</text>`, axis.at(tick), tickLabel(tick))
	}
	return d.done()
}

// RoundsChart draws the samples in order, from 20% below their median to 25% above.
func (row *Row) RoundsChart() template.HTML {
	times, axis := row.Times(), logAxis{0.8, 1.25}
	median := stats.Median(times)
	d := newDrawing("rounds", 28, plural(len(times), "round"))
	d.add(`<svg viewBox="0 0 %d 100" preserveAspectRatio="none"><path class="grid" d="M0 50H%[1]d"/>`,
		max(1, len(times)-1))
	d.add(`<polyline points="`)
	for i, t := range times {
		d.add("%d,%.0f ", i, 100-axis.at(t/median))
	}
	d.add(`"/></svg>`)
	return d.done()
}

// Chart draws the curves on log axes. Each has a colour and a dash of its own.
func (s *Sweep) Chart() template.HTML {
	const height = 240
	var xs, ys []float64
	for _, c := range s.Curves {
		xs, ys = append(xs, c.X...), append(ys, c.NsPerMove...)
	}
	if len(xs) == 0 {
		return ""
	}
	across, up := axisOver(xs), axisOver(ys)
	y := func(v float64) float64 { return height * (1 - up.at(v)/100) }
	d := newDrawing("sweep", height+36, "ns/move against the "+s.Title())
	for _, tick := range up.ticks(6) {
		d.add(`<line class="grid" x2="100%%" y1="%.1f" y2="%.1[1]f"/>`, y(tick))
		d.add(`<text x="-6" y="%.1f" dy="4" text-anchor="end">%s</text>`, y(tick), tickLabel(tick))
	}
	for _, tick := range across.ticks(6) {
		d.add(`<line class="grid" x1="%.1f%%" x2="%.1[1]f%%" y2="%d"/>`, across.at(tick), height)
		d.add(`<text x="%.1f%%" y="%d" dy="15" text-anchor="middle">%s</text>`,
			across.at(tick), height, tickLabel(tick))
	}
	d.add(`<text x="50%%" y="%d" text-anchor="middle">ns/move against %s</text>`, height+32, html.EscapeString(s.Axis))
	for _, c := range s.Curves {
		d.add(`<g class="curve c%d"><title>%s</title>`, c.Style, html.EscapeString(c.Engine))
		d.add(`<svg height="%d" viewBox="0 0 100 %[1]d" preserveAspectRatio="none"><polyline points="`, height)
		for j, x := range c.X {
			d.add("%.1f,%.1f ", across.at(x), y(c.NsPerMove[j]))
		}
		d.add(`"/></svg>`)
		for j, x := range c.X {
			d.add(`<circle cx="%.1f%%" cy="%.1f" r="3"/>`, across.at(x), y(c.NsPerMove[j]))
		}
		d.add(`</g>`)
	}
	return d.done()
}

// curveStyles is how many classes c0, c1... the style sheet has.
const curveStyles = 8
