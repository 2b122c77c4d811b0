package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Two counts are called equal if they are within this share and this amount of each other. They
// have no noise, but the runtime allocates too, and buffers that grow leave a fraction on each op.
const sameShare, sameAmount = 0.005, 0.1

// Counts sets the counts of an op beside its time, for the contender and its baseline.
func (f *Flame) Counts() Table {
	t := Table{Head: []string{"per op", "time", "blocks", "allocations", "bytes"}, Figures: []int{1, 2, 3, 4}}
	for _, side := range []*Flame{f.Base, f} {
		if side == nil || side.row == nil {
			continue
		}
		blocks := "–"
		if side.Findings.Blocks > 0 {
			blocks = countText(side.Findings.Blocks)
		}
		if side.Findings.Blocks > 0 && !side.blocksTell() {
			blocks += "*"
			t.Note = "* Most of its time goes to assembly, tests or the standard library, whose blocks are not counted."
		}
		row := side.row
		t.add(side.Label, duration(row.NsPerOp), blocks, countText(row.AllocsPerOp), countText(row.BytesPerOp))
	}
	return t
}

func countText(n float64) string {
	if n >= 100 {
		return strconv.FormatFloat(n, 'f', 0, 64)
	}
	return strconv.FormatFloat(math.Round(100*n)/100, 'f', -1, 64)
}

// blocksTell reports whether the blocks stand for most of the contender's time.
func (f *Flame) blocksTell() bool {
	return f.Findings.Blocks > 0 && 2*f.Findings.Countable >= f.Findings.Samples
}

// Work says in a sentence whether the contender does other work than its baseline,
// or "" if the counts do not tell.
func (f *Flame) Work() string {
	if f.Base == nil || f.row == nil || f.Base.row == nil {
		return ""
	}
	var differences []string
	differ := func(what string, was, is float64) {
		if math.Abs(is-was) > max(sameShare*was, sameAmount) {
			differences = append(differences, fmt.Sprintf("%s → %s %s", countText(was), countText(is), what))
		}
	}
	counted := f.blocksTell() && f.Base.blocksTell()
	// Two revisions of the same code may be set side by side however little of it is counted.
	if counted || f.Findings.Compared && min(f.Findings.Blocks, f.Base.Findings.Blocks) > 0 {
		differ("executed blocks", f.Base.Findings.Blocks, f.Findings.Blocks)
	}
	differ("allocations", f.Base.row.AllocsPerOp, f.row.AllocsPerOp)
	same := "as many executed blocks and allocations as " + f.Baseline
	switch {
	case len(differences) > 0:
		return "the work of an op differs: " + strings.Join(differences, ", ")
	case counted && f.differs():
		return fmt.Sprintf("%s: the same steps run %s", same, f.verdict())
	case counted:
		return same
	}
	return ""
}
