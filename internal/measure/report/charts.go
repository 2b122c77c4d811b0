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
	for _, p := range filter(pairs, Pair.isTime) {
		r := p.Ratio
		if r.Bounded() {
			values = append(values, max(r.Low, r.Value/4), min(r.High, r.Value*4))
		} else {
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
	if !p.isTime() {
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
	const mostPoints = 200 // more than the chart has pixels
	var times []float64
	for rounds := range slices.Chunk(row.Times(), (len(row.Samples)+mostPoints-1)/mostPoints) {
		times = append(times, stats.Mean(rounds))
	}
	axis := logAxis{0.8, 1.25}
	median := stats.Median(times)
	d := newDrawing("rounds", 24, plural(len(row.Samples), "round"))
	d.add(`<svg viewBox="0 0 %d 100" preserveAspectRatio="none"><path class="grid" d="M0 50H%[1]d"/>`,
		max(1, len(times)-1))
	d.add(`<polyline points="`)
	for i, t := range times {
		d.add("%d,%.0f ", i, 100-axis.at(t/median))
	}
	d.add(`"/></svg>`)
	return d.done()
}

const plotHeight = 130

// A plot is a drawing of lines over a logarithmic upright axis.
type plot struct {
	*drawing
	up logAxis
}

// A point is a percentage across, and a value with its interval. An interval of zeros is not drawn.
type point struct {
	across, value, low, high float64
	label                    string
}

// newPlot leaves so many lines of text free below the axis.
func newPlot(label string, values []float64, lines int) plot {
	p := plot{newDrawing("plot", plotHeight+5+lineHeight*lines, label), axisOver(values)}
	for _, tick := range p.up.ticks(4) {
		p.add(`<line class="grid" x2="100%%" y1="%.1f" y2="%.1[1]f"/>`, p.y(tick))
		p.add(`<text x="-6" y="%.1f" dy="4" text-anchor="end">%s</text>`, p.y(tick), tickLabel(tick))
	}
	return p
}

const lineHeight = 15

func (p plot) y(value float64) float64 { return plotHeight * (1 - p.up.at(value)/100) }

// label writes below the axis, on the given line from 1.
func (p plot) label(class string, across float64, line int, text string) {
	anchor := "middle"
	if across > 90 && len(text) > 6 {
		anchor = "end"
	}
	p.add(`<text class="%s" x="%.1f%%" y="%d" text-anchor="%s">%s</text>`,
		class, across, plotHeight+line*lineHeight, anchor, html.EscapeString(text))
}

func (p plot) tick(across float64, text string) {
	p.add(`<line class="grid" x1="%.1f%%" x2="%.1[1]f%%" y2="%d"/>`, across, plotHeight)
	p.label("tick", across, 1, text)
}

func (p plot) line(class string, points []point) {
	p.add(`<svg class="%s" height="%d" viewBox="0 0 100 %[2]d" preserveAspectRatio="none">`, class, plotHeight)
	p.add(`<polyline points="`)
	for _, at := range points {
		p.add("%.1f,%.1f ", at.across, p.y(at.value))
	}
	p.add(`"/></svg>`)
}

// curve draws a line with an interval and a dot on each point, which names itself under the pointer.
func (p plot) curve(points []point) {
	p.line("curve", points)
	for _, at := range points {
		if at.high > 0 {
			p.add(`<line class="spread" x1="%.1f%%" x2="%.1[1]f%%" y1="%.1f" y2="%.1f"/>`,
				at.across, p.y(at.low), p.y(at.high))
		}
		p.add(`<circle cx="%.1f%%" cy="%.1f" r="2.5"><title>%s</title></circle>`,
			at.across, p.y(at.value), html.EscapeString(at.label))
	}
}

// Points are a curve for curvesChart. All values are above zero. Low and High may be nil.
type Points struct {
	Label           string
	X, Y, Low, High []float64
}

// curvesChart draws one curve over others in grey, on log axes.
func curvesChart(label string, own Points, others ...Points) template.HTML {
	p, _ := curvesPlot(label, own, others)
	return p.done()
}

func curvesPlot(label string, own Points, others []Points) (p plot, across logAxis) {
	all := append([]Points{own}, others...)
	across = axisOver(gather(all, func(c Points) []float64 { return c.X }))
	p = newPlot(label, gather(all, func(c Points) []float64 { return c.Y }), 1)
	points := func(c Points) (points []point) {
		for i, x := range c.X {
			at := point{across: across.at(x), value: c.Y[i], label: Number(c.Y[i]) + " at " + tickLabel(x)}
			if c.High != nil {
				at.low, at.high = c.Low[i], c.High[i]
			}
			points = append(points, at)
		}
		return points
	}
	for _, tick := range across.ticks(4) {
		p.tick(across.at(tick), tickLabel(tick))
	}
	for _, c := range others {
		p.line("other", points(c))
	}
	p.curve(points(own))
	return p, across
}

// chart draws one curve over the others. Each has a chart of its own, on the same axes, so that none hides another.
func (s *Sweep) chart(own *Curve) template.HTML {
	points := func(c *Curve) []Points { return []Points{{c.Label, c.X, c.NsPerUnit, c.Low, c.High}} }
	others := filter(s.Curves, func(c *Curve) bool { return c != own })
	p, across := curvesPlot(own.Label+": time against "+s.Axis, points(own)[0], gather(others, points))
	for _, c := range s.Crossovers {
		if c.Label == own.Label {
			p.add(`<line class="crossover" x1="%.1f%%" x2="%.1[1]f%%" y2="%d"><title>overtakes %s</title></line>`,
				across.at(c.Near), plotHeight, html.EscapeString(c.Overtakes))
		}
	}
	for _, c := range s.doubtful {
		if c.at.Of.Label == own.Label { // the interval that the sentence gives, around the other's time
			other := c.at.To.NsPerUnit
			p.add(`<line class="doubt" x1="%.1f%%" x2="%.1[1]f%%" y1="%.1f" y2="%.1f">`,
				across.at(float64(c.at.Workload.X)), p.y(other*c.at.Ratio.Low), p.y(other*c.at.Ratio.High))
			p.add(`<title>against %s: %s</title></line>`, html.EscapeString(c.at.To.Label), changes(c.at.Ratio))
		}
	}
	return p.done()
}

// Chart draws the time along the commits. It shades each change, and names its commit below.
func (t *Track) Chart() template.HTML {
	last := len(t.commits) - 1
	across := func(place int) float64 { return 4 + 92*float64(place)/float64(last) }
	at := func(place int, level float64) point {
		commit := t.commits[place]
		return point{across: across(place), value: level, label: shortCommit(commit.ID) + " " + commit.Subject}
	}
	levels := t.levels()
	points := []point{at(t.Steps[0].from, 1)}
	for i, s := range t.Steps {
		end := at(s.to, levels[i])
		if s.Ratio.Bounded() {
			end.low = levels[i] * s.Ratio.Low / s.Ratio.Value
			end.high = levels[i] * s.Ratio.High / s.Ratio.Value
		}
		points = append(points, end)
	}
	// Noise must not fill the height. Each change gets a line of its own, so that no two names overlap.
	p := newPlot(t.Title()+" along the commits", append(levels, 0.95, 1.05), 1+len(t.Changes))
	for i, c := range t.Changes {
		p.add(`<rect class="bar %s" x="%.1f%%" width="%.1f%%" height="%d"/>`,
			c.Verdict, across(c.from), across(c.to)-across(c.from), plotHeight)
		name := c.commitRange()
		if suspects := c.suspects(); len(suspects) == 1 {
			name = shortCommit(suspects[0].ID)
		}
		p.label("blamed", min(80, max(20, (across(c.from)+across(c.to))/2)), 2+i, name)
	}
	p.tick(across(0), shortCommit(t.commits[0].ID))
	p.tick(across(last), shortCommit(t.commits[last].ID))
	p.curve(points)
	return p.done()
}
