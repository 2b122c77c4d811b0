package rounds

import (
	"context"
	"fmt"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/ui"
)

// A Trial is one workload and those who play it.
type Trial struct {
	*result.Measurement
	Arena      Arena
	Contenders []*Contender
	MinSlice   int           // the fewest cases that make a fair sample
	StartCost  time.Duration // of Arena.Open
	// Sample, if not 0, is how long a sample is to last, and says that each starts a process of its own.
	Sample time.Duration
	// Revisions says that each contender is compared with its namesake of the revision before, not with the first.
	Revisions bool
}

// A Contender is what gets timed: an engine or a benchmark of some build, or an outside program.
type Contender struct {
	result.Series
	Name     string          // by which its arena knows it; Series.Engine is its label in the results
	Program  *builds.Program // that holds it; nil for an outside program
	PoolTime time.Duration   // about how long it takes for all the cases
	Overhead time.Duration   // what each sample costs besides
}

// A Job asks a contender to play Count cases from First on, Passes times over.
type Job struct{ First, Count, Passes int }

// An Arena is where contenders play. Arenas differ only in that; the order of play,
// the control and the budget are the same for all.
type Arena interface {
	// Check drops the contenders that decline, fails if one of the rest gives a
	// wrong result, and sets their PoolTime.
	Check(ctx context.Context, t *Trial) error
	// Open prepares for the rounds that share a process.
	Open(ctx context.Context, t *Trial, process int) (play Play, done func(), err error)
}

// Play times one job.
type Play func(*Contender, Job) (result.Sample, error)

// A Failure is an error of Play that ends only its own trial.
type Failure struct{ result.Declined }

func (f *Failure) Error() string { return f.Label + ": " + f.Reason }

// Title names the trial in messages.
func (t *Trial) Title() string { return ui.Printable(t.Group + " " + t.Name) }

// budgeted is false for the worst cases and the sweeps, which come on top of the budget.
func (t *Trial) budgeted() bool { return t.Kind != result.Worst && t.Kind != result.Scale }

// Contender returns the contender with this label, or nil.
func (t *Trial) Contender(label string) *Contender {
	for _, c := range t.Contenders {
		if c.Label == label {
			return c
		}
	}
	return nil
}

// Enter adds a contender. A label that is taken gets a number.
func (t *Trial) Enter(label string, c Contender) {
	c.Label = label
	for n := 2; t.Contender(c.Label) != nil; n++ {
		c.Label = fmt.Sprintf("%s#%d", label, n)
	}
	t.Contenders = append(t.Contenders, &c)
}

// pair gives each contender its baseline, and adds the control.
func (t *Trial) pair() {
	if len(t.Contenders) == 0 {
		return
	}
	first := t.Contenders[0]
	for i, c := range t.Contenders {
		for _, earlier := range t.Contenders[:i] {
			isOlderSelf := earlier.Name == c.Name && earlier.Program != c.Program
			if t.Revisions && isOlderSelf || !t.Revisions && earlier == first {
				c.Baseline = earlier.Label
			}
		}
	}
	if t.Kind != result.Scale {
		control := *first
		control.Baseline, control.Control = first.Label, true
		t.Enter(first.Label+"#control", control)
	}
	for _, c := range t.Contenders {
		t.Series = append(t.Series, &c.Series)
	}
}
