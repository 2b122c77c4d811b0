package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/measure/stats"
)

// sweepFloor stands in for the control that the points of a sweep lack.
const sweepFloor = 0.1

// A Sweep is the time of a move as one dimension of the cases grows.
type Sweep struct {
	Game       string      `json:"game"`
	Axis       string      `json:"axis"`
	Curves     []*Curve    `json:"curves"`
	Crossovers []Crossover `json:"crossovers"`

	points []*Workload
}

// A Curve is one engine in a sweep, at the points that it accepts.
type Curve struct {
	Engine    string    `json:"engine"`
	X         []float64 `json:"x"`
	NsPerMove []float64 `json:"ns_per_move"`
	// Exponent is the k in "ns/move grows as x^k" over all points, and Top over the last two.
	Exponent *float64 `json:"exponent"`
	Top      *float64 `json:"top_exponent"`

	Style int `json:"-"` // the same for an engine in all of a game's charts
	auto  bool
}

// A Crossover is where one engine overtakes another.
type Crossover struct {
	Engine    string  `json:"engine"`
	Overtakes string  `json:"overtakes"`
	Near      float64 `json:"near"`
}

func (g *Game) addPoint(w *Workload) {
	s := find(g.Sweeps, func(s *Sweep) bool { return s.Axis == w.Axis })
	if s == nil {
		s = &Sweep{Game: g.Name, Axis: w.Axis, Crossovers: []Crossover{}}
		g.Sweeps = append(g.Sweeps, s)
	}
	s.points = append(s.points, w)
}

// fit takes the names of the game's engines, to choose styles by.
func (s *Sweep) fit(engines []string) {
	for _, point := range s.points {
		for _, row := range point.Rows {
			c := find(s.Curves, func(c *Curve) bool { return c.Engine == row.Engine })
			if c == nil {
				c = &Curve{Engine: row.Engine, Style: slices.Index(engines, row.Engine) % curveStyles, auto: row.Auto}
				s.Curves = append(s.Curves, c)
			}
			c.X, c.NsPerMove = append(c.X, float64(point.X)), append(c.NsPerMove, row.NsPerMove)
		}
	}
	for i, c := range s.Curves {
		top := len(c.X) - 2
		if top >= 0 {
			c.Exponent, c.Top = new(stats.Exponent(c.X, c.NsPerMove)), new(stats.Exponent(c.X[top:], c.NsPerMove[top:]))
		}
		for _, other := range s.Curves[:i] {
			if !c.auto && !other.auto { // auto changes engines, and crosses by design
				s.cross(other.Engine, c.Engine)
			}
		}
	}
	slices.SortStableFunc(s.Crossovers, func(a, b Crossover) int { return int(a.Near - b.Near) })
}

// cross names a crossover only if the order of a and b is shown on both sides of it.
func (s *Sweep) cross(a, b string) {
	var lastX, lastRatio float64
	for _, point := range s.points {
		if point.Row(a) == nil || point.Row(b) == nil {
			continue
		}
		ratio := point.ratio(point.Find(a), point.Find(b), len(s.points))
		verdict := stats.Judge(ratio, sweepFloor)
		if verdict != stats.Faster && verdict != stats.Slower {
			continue
		}
		if lastX > 0 && (lastRatio < 1) != (ratio.Value < 1) {
			c := Crossover{a, b, stats.Crossing(lastX, lastRatio, float64(point.X), ratio.Value)}
			if verdict == stats.Slower {
				c.Engine, c.Overtakes = b, a
			}
			s.Crossovers = append(s.Crossovers, c)
		}
		lastX, lastRatio = float64(point.X), ratio.Value
	}
}

// GrowthLegend explains the last two columns of Table.
func (*Sweep) GrowthLegend() string {
	return "Growth is the k for which ns/move goes as x^k, over all points and over the last two: " +
		"0 is a constant cost per move, +1 a cost in proportion to x, and -1 a constant cost per case."
}

// Title says what is swept.
func (s *Sweep) Title() string {
	return cmp.Or(axisTitles[s.Axis], "number of "+s.Axis+" in a case")
}

var axisTitles = map[string]string{
	"height": "height of the stacks as they form",
	"pieces": "number of pieces, at constant density",
	"turns":  "turn limit of random boards",
}

// Sentences names the crossovers.
func (s *Sweep) Sentences() (sentences []string) {
	for _, c := range s.Crossovers {
		near := s.Axis + " = " + roughly(c.Near)
		sentences = append(sentences, fmt.Sprintf("%s overtakes %s near %s.", c.Engine, c.Overtakes, near))
	}
	if len(sentences) == 0 {
		return []string{"No engine is shown to overtake another."}
	}
	return sentences
}

// roughly keeps two digits: a crossover is read off a line between two points.
func roughly(x float64) string {
	unit := math.Pow10(max(0, int(math.Log10(x))-1))
	return fmt.Sprintf("%.0f", math.Round(x/unit)*unit)
}

// Table gives each engine's range and growth.
func (s *Sweep) Table() Table {
	t := Table{Head: []string{"engine", s.Axis, "ns/move", "growth", "at top"}, Figures: []int{3, 4}}
	power := func(k *float64) string {
		if k == nil {
			return ""
		}
		return fmt.Sprintf("%+.2f", *k)
	}
	for _, c := range s.Curves {
		last := len(c.X) - 1
		t.add(c.Engine, tickLabel(c.X[0])+"–"+tickLabel(c.X[last]),
			Number(c.NsPerMove[0])+"→"+Number(c.NsPerMove[last]), power(c.Exponent), power(c.Top))
	}
	return t
}
