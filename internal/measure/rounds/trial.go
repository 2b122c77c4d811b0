package rounds

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/ui"
)

// A Trial is one workload and those who play it. The source of the contenders states the effort that it needs.
type Trial struct {
	*result.Measurement
	Arena      Arena
	Contenders []*Contender

	// Revisions says that each contender is compared with its namesake of the revision before, not with the first.
	Revisions bool
	// Ranks says that the question is who is fastest, so the trial's verdicts are no alarms, and
	// its intervals need to hold only among themselves.
	Ranks bool
	// Processes, if not 0, is an even number of processes that the trial gets whatever they show.
	// Share is then about how long they are to take, on top of the session's budget.
	Processes int
	Share     time.Duration
	// Turns, if above 1, is how often each contender plays in a round. Its sample is the total of those
	// slices, which can then be far shorter than a line of the result folder is worth.
	Turns int
	// NoControl leaves out the control, for a trial that gives no verdict of its own.
	NoControl bool
	// Least is about the shortest time in which the trial can be measured, if that is known beforehand.
	Least time.Duration

	looks       int           // how often its conclusions have been looked at
	processTime time.Duration // that one process has taken lately
	need        need
}

// A Contender is what gets timed: a benchmark or other code in some build, or an outside program.
type Contender struct {
	result.Series
	Name    string          // by which its arena knows it; Series.Label is its name in the results
	Program *builds.Program // that holds it; nil for an outside program
}

// Plays returns the label of the contender whose code this one runs: its own, or for the control its baseline's.
func (c *Contender) Plays() string {
	if c.Control {
		return c.Baseline
	}
	return c.Label
}

// An Arena is where contenders play. Arenas differ only in that; the order of play, the layouts,
// the control and the use of the time are the same for all.
type Arena interface {
	// Prepare drops the contenders that decline, fails if one of the rest gives a wrong result, and sets
	// the trial's PerProcess and Turns. The trial has about the given time. Its FirstProcesses must leave
	// at least half of that time, so that as many processes again can confirm a suspect.
	Prepare(ctx context.Context, t *Trial, share time.Duration) error
	// Open starts and warms up whatever plays the rounds of one process, in the layouts that t.Binary names.
	Open(ctx context.Context, t *Trial, process int) (Play, Close, error)
}

// Play times a contender's part in a round, or in one of the round's turns. Rounds are numbered through the whole trial.
// A contender may pass a turn, with a sample of no ops, but must play in at least one turn of each round.
type Play func(c *Contender, round int) (result.Sample, error)

// Close ends what Open started.
type Close func() error

// A Failure is an error of Open, Play or Close that ends only its own trial.
type Failure struct{ result.Declined }

func (f *Failure) Error() string { return f.Label + ": " + f.Reason }

// Title names the trial in messages.
func (t *Trial) Title() string { return ui.Printable(t.Group + " " + t.Name) }

// Contender returns the contender with this label, or nil.
func (t *Trial) Contender(label string) *Contender {
	for _, c := range t.Contenders {
		if c.Label == label {
			return c
		}
	}
	return nil
}

// Enter adds a contender, and returns it. A label that is taken gets a number.
func (t *Trial) Enter(label string, c Contender) *Contender {
	c.Label = label
	for n := 2; t.Contender(c.Label) != nil; n++ {
		c.Label = fmt.Sprintf("%s#%d", label, n)
	}
	t.Contenders = append(t.Contenders, &c)
	return &c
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
	if !t.NoControl {
		control := *first
		control.Baseline, control.Control = first.Label, true
		t.Enter(first.Label+"#control", control)
	}
	for _, c := range t.Contenders {
		t.Series = append(t.Series, &c.Series)
	}
}

// Binary returns the path of the layout in which a contender plays the rounds of a process.
// The control plays in the next pair of twins, so that it differs from its baseline as a copy would.
func (t *Trial) Binary(c *Contender, process int) string {
	if t.Layouts <= 1 {
		return c.Program.Path
	}
	layout := t.ProcessLayouts[process]
	if c.Control {
		layout = (layout + 2) % t.Layouts
	}
	return c.Program.Layout(layout)
}

// StartOrder returns the contenders in the order in which their processes are to start. A process that starts
// later can be slower by a few percent for its whole life, so the two processes of a couple start in opposite orders.
func (t *Trial) StartOrder(process int) []*Contender {
	contenders := t.inOrder(process / 2)
	if process%2 == 1 {
		slices.Reverse(contenders)
	}
	return contenders
}

// inOrder returns the contenders in the order of play for a round.
func (t *Trial) inOrder(round int) (contenders []*Contender) {
	for _, i := range order(len(t.Contenders), round) {
		contenders = append(contenders, t.Contenders[i])
	}
	return contenders
}

// order returns who plays when in a round. The rounds form a Williams square: in
// n rounds everyone has each position once, and in 2n follows each other twice.
func order(n, round int) []int {
	positions := make([]int, n)
	for i := range positions {
		offset := (i + 1) / 2 // 0, 1, -1, 2, -2, ...
		if i%2 == 0 {
			offset = n - offset
		}
		positions[i] = (round + offset) % n
	}
	if round/n%2 == 1 {
		slices.Reverse(positions)
	}
	return positions
}
