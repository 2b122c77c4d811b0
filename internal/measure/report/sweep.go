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

	points  []*Workload
	unnamed int // crossings of the drawn curves that are no crossovers
}

// A Curve is one engine in a sweep, at the points that it accepts.
type Curve struct {
	Engine    string    `json:"engine"`
	X         []float64 `json:"x"`
	NsPerMove []float64 `json:"ns_per_move"`
	// Exponent is the k in "ns/move grows as x^k" over all points, and Top over the last two.
	Exponent *float64 `json:"exponent"`
	Top      *float64 `json:"top_exponent"`

	auto bool
}

// A Crossover is where one engine overtakes another: a place where their drawn curves cross.
type Crossover struct {
	Engine    string  `json:"engine"`
	Overtakes string  `json:"overtakes"`
	Near      float64 `json:"near"`
	// Until is where the drawn curves cross back, if they do and that is not shown to be more than noise.
	Until float64 `json:"until,omitempty"`
}

func (g *Game) addPoint(w *Workload) {
	s := find(g.Sweeps, func(s *Sweep) bool { return s.Axis == w.Axis })
	if s == nil {
		s = &Sweep{Game: g.Name, Axis: w.Axis, Crossovers: []Crossover{}}
		g.Sweeps = append(g.Sweeps, s)
	}
	s.points = append(s.points, w)
}

func (s *Sweep) fit() {
	for _, point := range s.points {
		for _, row := range point.Rows {
			c := find(s.Curves, func(c *Curve) bool { return c.Engine == row.Label })
			if c == nil {
				c = &Curve{Engine: row.Label, auto: row.Delegates}
				s.Curves = append(s.Curves, c)
			}
			c.X, c.NsPerMove = append(c.X, float64(point.X)), append(c.NsPerMove, row.NsPerUnit)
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
	slices.SortStableFunc(s.Crossovers, func(a, b Crossover) int { return cmp.Compare(a.Near, b.Near) })
}

// cross goes along the curves of a and b as they are drawn. Of the places where they
// cross, it names one only if the order of the two is shown on both sides of it.
func (s *Sweep) cross(a, b string) {
	var lastX, lastRatio float64
	var leader string       // at the last point where the order is shown
	var crossings []float64 // since that point
	named := -1             // the index of the last crossover of the two
	for _, point := range s.points {
		rowA, rowB := point.Row(a), point.Row(b)
		if rowA == nil || rowB == nil {
			continue
		}
		x, ratio := float64(point.X), rowA.NsPerUnit/rowB.NsPerUnit
		if lastX > 0 && (lastRatio < 1) != (ratio < 1) {
			crossings = append(crossings, stats.Crossing(lastX, lastRatio, x, ratio))
			s.unnamed++
		}
		lastX, lastRatio = x, ratio
		ahead, behind := rowA, rowB
		if ratio >= 1 {
			ahead, behind = rowB, rowA
		}
		if r := point.compare(ahead, behind).Ratio; r.High >= 1 || r.Size() <= 1+sweepFloor {
			continue
		}
		if leader == behind.Label {
			named = len(s.Crossovers)
			near := crossings[len(crossings)-1]
			s.Crossovers = append(s.Crossovers, Crossover{Engine: ahead.Label, Overtakes: behind.Label, Near: near})
			s.unnamed--
		}
		leader, crossings = ahead.Label, nil
	}
	if named >= 0 && len(crossings) > 0 {
		s.Crossovers[named].Until = crossings[0]
		s.unnamed--
	}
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

// Sentences accounts for every place where the curves of two engines cross.
func (s *Sweep) Sentences() (sentences []string) {
	for _, c := range s.Crossovers {
		text := fmt.Sprintf("%s overtakes %s near %s = %s", c.Engine, c.Overtakes, s.Axis, roughly(c.Near))
		if c.Until > 0 {
			text += fmt.Sprintf("; from about %s on, neither is shown to be ahead", roughly(c.Until))
		}
		sentences = append(sentences, text+".")
	}
	if s.unnamed > 0 {
		sentences = append(sentences, fmt.Sprintf("Not named: %s where one side shows no lead of %.0f%%.",
			plural(s.unnamed, "crossing"), 100*sweepFloor))
	}
	if len(sentences) == 0 {
		sentences = []string{"No two engines' curves cross."}
	}
	auto := find(s.Curves, func(c *Curve) bool { return c.auto })
	if auto != nil {
		sentences[len(sentences)-1] += " That leaves out " + auto.Engine + ", which changes engines."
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
	t.Note = "Growth is the k for which ns/move goes as x^k, over all points and over the last two: " +
		"0 is a constant cost per move, +1 a cost in proportion to x, and -1 a constant cost per case."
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
