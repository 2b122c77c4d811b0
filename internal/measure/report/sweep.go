package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/stats"
)

// sweepLead is the least lead that orders two curves. It stands in for the control that a sweep's points lack.
const sweepLead = 0.1

// A Sweep is time against a size.
type Sweep struct {
	Group      string      `json:"game"`
	Workload   string      `json:"workload,omitempty"` // if all points are rows of one workload
	Axis       string      `json:"axis"`
	Curves     []*Curve    `json:"curves"`
	Crossovers []Crossover `json:"crossovers"`

	points   []*Workload
	doubtful []doubtfulCrossing
}

// A Curve is one contender in a sweep, at the points that it accepts.
type Curve struct {
	Label     string    `json:"engine"`
	X         []float64 `json:"x"`
	NsPerUnit []float64 `json:"ns_per_move"`
	// Low and High bound each time. They are missing if some point has too few samples.
	Low  []float64 `json:"low,omitempty"`
	High []float64 `json:"high,omitempty"`
	// Exponent is the k in "time grows as x^k" over all points, and Top is the k over the last two.
	Exponent *float64 `json:"exponent"`
	Top      *float64 `json:"top_exponent"`

	delegates bool
}

// A Crossover is where one contender overtakes another: their curves cross, and the order is shown on both sides.
type Crossover struct {
	Label     string  `json:"engine"`
	Overtakes string  `json:"overtakes"`
	Near      float64 `json:"near"`
	// Until is where the drawn curves cross back, if they do and that is not shown to be more than noise.
	Until float64 `json:"until,omitempty"`
}

// A doubtfulCrossing is where two drawn curves cross next to a point at which their order is not shown.
type doubtfulCrossing struct {
	near float64
	at   Pair // at that point
}

// NewSweep makes a sweep of workloads that have the same Axis, in the order of their X.
func NewSweep(points []*Workload) *Sweep {
	s := &Sweep{Group: points[0].Group, Axis: points[0].Axis, Crossovers: []Crossover{}, points: points}
	for _, point := range points {
		for _, row := range point.Rows {
			c := find(s.Curves, func(c *Curve) bool { return c.Label == row.Label })
			if c == nil {
				c = &Curve{Label: row.Label, delegates: row.Delegates}
				s.Curves = append(s.Curves, c)
			}
			c.add(float64(point.X), point, row)
		}
	}
	for i, c := range s.Curves {
		c.fit()
		for _, other := range s.Curves[:i] {
			if !c.delegates && !other.delegates { // one that delegates crosses by design
				s.cross(other.Label, c.Label)
			}
		}
	}
	slices.SortStableFunc(s.Crossovers, func(a, b Crossover) int { return cmp.Compare(a.Near, b.Near) })
	slices.SortStableFunc(s.doubtful, func(a, b doubtfulCrossing) int { return cmp.Compare(a.near, b.near) })
	return s
}

// add appends a row's time. Its interval counts each process once, since a process has luck of its own.
func (c *Curve) add(x float64, w *Workload, row *Row) {
	var processes []float64
	for times := range slices.Chunk(row.Times(), w.PerProcess) {
		processes = append(processes, stats.Mean(times))
	}
	reach := math.Exp(stats.MeanOf(stats.Logarithms(processes)).Reach(1 - stats.Confidence))
	c.X = append(c.X, x)
	c.NsPerUnit = append(c.NsPerUnit, row.NsPerUnit)
	c.Low = append(c.Low, row.NsPerUnit/reach)
	c.High = append(c.High, row.NsPerUnit*reach)
}

func (c *Curve) fit() {
	if math.IsInf(slices.Max(c.High), 0) {
		c.Low, c.High = nil, nil
	}
	if top := len(c.X) - 2; top >= 0 {
		c.Exponent = new(stats.Exponent(c.X, c.NsPerUnit))
		c.Top = new(stats.Exponent(c.X[top:], c.NsPerUnit[top:]))
	}
}

// cross goes along the curves of a and b as they are drawn, and accounts for every place where they cross.
func (s *Sweep) cross(a, b string) {
	var lastX, lastRatio float64
	var leader string           // at the last point where the order is shown
	var doubt Pair              // at the last point where it is not
	var open []doubtfulCrossing // since the order was last shown
	named := -1                 // the index of the last crossover of the two
	for _, point := range s.points {
		rowA, rowB := point.Row(a), point.Row(b)
		if rowA == nil || rowB == nil {
			continue
		}
		x, ratio := float64(point.X), rowA.NsPerUnit/rowB.NsPerUnit
		ahead, behind := rowA, rowB
		if ratio >= 1 {
			ahead, behind = rowB, rowA
		}
		lead := point.Versus(ahead, behind)
		isShown := lead.Ratio.High < 1 && lead.Ratio.Size() > 1+sweepLead
		if !isShown {
			doubt = lead
		}
		if lastX > 0 && (lastRatio < 1) != (ratio < 1) {
			open = append(open, doubtfulCrossing{stats.Crossing(lastX, lastRatio, x, ratio), doubt})
		}
		lastX, lastRatio = x, ratio
		if !isShown {
			continue
		}
		if leader == behind.Label {
			named = len(s.Crossovers)
			near := open[len(open)-1].near
			s.Crossovers = append(s.Crossovers, Crossover{Label: ahead.Label, Overtakes: behind.Label, Near: near})
			open = open[:len(open)-1]
		}
		s.doubtful = append(s.doubtful, open...)
		leader, open = ahead.Label, nil
	}
	if named >= 0 && len(open) > 0 {
		s.Crossovers[named].Until = open[0].near
		open = open[1:]
	}
	s.doubtful = append(s.doubtful, open...)
}

// addSizeSweeps finds the workloads whose contenders are sizes, as after "bench --by n". A larger job
// is no loser, so such a workload gets a curve in place of a winner.
func (r *Report) addSizeSweeps() {
	var details []Detail
	var sweeps []*Sweep
	for _, w := range r.ranked() {
		if w.Sweep = w.sizeSweep(); w.Sweep != nil {
			w.Winners, w.Next = nil, nil
			sweeps = append(sweeps, w.Sweep)
			details = append(details, w.Sweep.Detail(w.Title()+" against "+w.Axis, w))
		}
	}
	if len(sweeps) > 0 {
		summarize := func(s *Summary) { s.Scaling = append(s.Scaling, sweeps...) }
		r.Add(Section{Title: "How the time grows", Details: details, Summarize: summarize})
	}
}

// sizeSweep returns nil unless every label is a size, and two or more of the sizes fit on a log axis.
func (w *Workload) sizeSweep() *Sweep {
	rows := map[float64]*Row{}
	for _, row := range w.Rows {
		size, isSize := parseSize(row.Label)
		if w.Axis == "" || !isSize || rows[size] != nil {
			return nil
		}
		rows[size] = row
	}
	delete(rows, 0)
	if len(rows) < 2 {
		return nil
	}
	c := &Curve{Label: w.Name}
	for _, size := range slices.Sorted(maps.Keys(rows)) {
		c.add(size, w, rows[size])
	}
	c.fit()
	return &Sweep{Group: w.Group, Workload: w.Name, Axis: w.Axis, Curves: []*Curve{c}, Crossovers: []Crossover{}}
}

// parseSize reads sizes as benchmarks write them: 250, 1e6, 1_000, 10k, 4KiB or 1MB. A size in bytes is binary.
func parseSize(label string) (size float64, ok bool) {
	number := strings.TrimRight(label, "kKMGiBb")
	suffix := strings.ToUpper(label[len(number):])
	size, err := strconv.ParseFloat(strings.ReplaceAll(number, "_", ""), 64)
	power := slices.Index([]string{"", "K", "M", "G"}, strings.TrimRight(suffix, "IB"))
	if err != nil || power < 0 || size < 0 || math.IsNaN(size) || math.IsInf(size, 0) {
		return 0, false
	}
	if len(suffix) > 1 {
		return size * math.Pow(1024, float64(power)), true
	}
	return size * math.Pow(1000, float64(power)), true
}

// Detail returns the sweep's charts, table and sentences. The workload is any of its points.
func (s *Sweep) Detail(title string, w *Workload) Detail {
	d := Detail{ID: w.ID + "-sweep", Title: title, Tables: []Table{s.table(w)}}
	d.About = fmt.Sprintf("%s against %s, on log axes. An upright line is a 95%% interval.", w.Unit(), s.Axis)
	if len(s.Curves) > 1 {
		d.About += fmt.Sprintf(" The others are in grey. A curve ends where its %s declines, "+
			"and a dashed line marks where it overtakes another.", w.Terms.Contender)
		d.Lines = s.Sentences()
	}
	if len(s.doubtful) > 0 {
		d.About += " An orange bar is the interval of a comparison that leaves a crossing in doubt. " +
			"It is wider, since it must hold for every pair that might have crossed."
	}
	for _, c := range s.Curves {
		d.Charts = append(d.Charts, Chart{c.Label, s.chart(c)})
	}
	return d
}

// Sentences accounts for every place where two curves cross.
func (s *Sweep) Sentences() (sentences []string) {
	for _, c := range s.Crossovers {
		text := fmt.Sprintf("%s overtakes %s near %s = %s", c.Label, c.Overtakes, s.Axis, roughly(c.Near))
		if c.Until > 0 {
			text += fmt.Sprintf("; from about %s on, neither is shown to be ahead", roughly(c.Until))
		}
		sentences = append(sentences, text+".")
	}
	for _, c := range s.doubtful {
		sentences = append(sentences, fmt.Sprintf(
			"%s and %s cross near %s = %s, but neither is shown to lead by %.0f%% at %d (%[1]s's time: %[7]s).",
			c.at.Of.Label, c.at.To.Label, s.Axis, roughly(c.near), 100*sweepLead, c.at.Workload.X, changes(c.at.Ratio)))
	}
	if len(sentences) == 0 {
		sentences = []string{"No two curves cross."}
	}
	if c := find(s.Curves, func(c *Curve) bool { return c.delegates }); c != nil {
		sentences = append(sentences, "That leaves out "+c.Label+", which hands its work to the others.")
	}
	return sentences
}

// table gives each curve's range and growth.
func (s *Sweep) table(w *Workload) Table {
	t := Table{Head: []string{w.Terms.Contender, s.Axis, w.Unit(), "growth", "at top"}, Figures: []int{3, 4}}
	if s.Workload != "" {
		t.Head[0] = w.Terms.Workload
	}
	t.Note = fmt.Sprintf("Growth is the k for which %s goes as %s^k, over all points and over the last two: "+
		"0 is a constant time, and +1 a time in proportion to %[2]s.", w.Unit(), s.Axis)
	power := func(k *float64) string {
		if k == nil {
			return ""
		}
		return fmt.Sprintf("%+.2f", *k)
	}
	for _, c := range s.Curves {
		last := len(c.X) - 1
		t.add(c.Label, tickLabel(c.X[0])+"–"+tickLabel(c.X[last]),
			Number(c.NsPerUnit[0])+"→"+Number(c.NsPerUnit[last]), power(c.Exponent), power(c.Top))
	}
	return t
}
