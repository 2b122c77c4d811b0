package report

import (
	"html"
	"html/template"
)

const plotHeight = 130

// A plot is a drawing of lines over a logarithmic upright axis.
type plot struct {
	*drawing
	up logAxis
}

// A point is a percentage across, and a value.
type point struct {
	across, value float64
	label         string
}

func newPlot(label string, values []float64) plot {
	p := plot{newDrawing("plot", plotHeight+20, label), axisOver(values)}
	for _, tick := range p.up.ticks(4) {
		p.add(`<line class="grid" x2="100%%" y1="%.1f" y2="%.1[1]f"/>`, p.y(tick))
		p.add(`<text x="-6" y="%.1f" dy="4" text-anchor="end">%s</text>`, p.y(tick), tickLabel(tick))
	}
	return p
}

func (p plot) y(value float64) float64 { return plotHeight * (1 - p.up.at(value)/100) }

func (p plot) tick(across float64, label string) {
	p.add(`<line class="grid" x1="%.1f%%" x2="%.1[1]f%%" y2="%d"/>`, across, plotHeight)
	p.add(`<text x="%.1f%%" y="%d" dy="15" text-anchor="middle">%s</text>`,
		across, plotHeight, html.EscapeString(label))
}

func (p plot) line(class string, points []point) {
	p.add(`<svg class="%s" height="%d" viewBox="0 0 100 %[2]d" preserveAspectRatio="none">`, class, plotHeight)
	p.add(`<polyline points="`)
	for _, at := range points {
		p.add("%.1f,%.1f ", at.across, p.y(at.value))
	}
	p.add(`"/></svg>`)
}

// curve draws a line with a dot on each point, which names itself under the pointer.
func (p plot) curve(points []point) {
	p.line("curve", points)
	for _, at := range points {
		p.add(`<circle cx="%.1f%%" cy="%.1f" r="3"><title>%s</title></circle>`,
			at.across, p.y(at.value), html.EscapeString(at.label))
	}
}

// Chart draws one engine's curve over those of the others in grey. Each engine
// has a chart of its own, on the same log axes, so that no curve hides another.
func (s *Sweep) Chart(own *Curve) template.HTML {
	var xs, ys []float64
	for _, c := range s.Curves {
		xs, ys = append(xs, c.X...), append(ys, c.NsPerMove...)
	}
	across, p := axisOver(xs), newPlot(own.Engine+": ns/move against the "+s.Title(), ys)
	points := func(c *Curve) (points []point) {
		for i, x := range c.X {
			points = append(points, point{across.at(x), c.NsPerMove[i], Number(c.NsPerMove[i]) + " at " + tickLabel(x)})
		}
		return points
	}
	for _, tick := range across.ticks(4) {
		p.tick(across.at(tick), tickLabel(tick))
	}
	for _, c := range s.Curves {
		p.line("other", points(c))
	}
	for _, c := range s.Crossovers {
		if c.Engine == own.Engine {
			p.add(`<line class="crossover" x1="%.1f%%" x2="%.1[1]f%%" y2="%d"><title>overtakes %s</title></line>`,
				across.at(c.Near), plotHeight, html.EscapeString(c.Overtakes))
		}
	}
	p.curve(points(own))
	return p.done()
}

// Chart draws the time along the commits, and shades those to which a change was narrowed.
func (t *Track) Chart() template.HTML {
	last := len(t.commits) - 1
	across := func(place int) float64 { return 4 + 88*float64(place)/float64(last) }
	places, level := t.levels()
	values := []float64{0.95, 1.05} // so that noise does not fill the height
	var points []point
	for _, place := range places {
		commit := t.commits[place]
		points = append(points, point{across(place), level[place], shortCommit(commit.ID) + " " + commit.Subject})
		values = append(values, level[place])
	}
	p := newPlot(t.Title()+" along the commits", values)
	for _, c := range t.Changes {
		p.add(`<rect class="bar %s" x="%.1f%%" width="%.1f%%" height="%d"/>`,
			c.Verdict, across(c.from), across(c.to)-across(c.from), plotHeight)
	}
	p.tick(across(0), shortCommit(t.commits[0].ID))
	p.tick(across(last), shortCommit(t.commits[last].ID))
	p.curve(points)
	return p.done()
}
