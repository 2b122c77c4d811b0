package rounds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/ui"
	"github.com/boardbench/boardbench/internal/ui/progress"
)

// Every trial begins with two couples of processes in each of two pairs of twin layouts.
const (
	FirstProcesses = 8
	firstLayouts   = 4
)

// alarmRisk is the chance that a run shows any difference between revisions where there is none. Half of it
// is for the verdicts of trials that run out of time, and half for those that are stopped early.
const alarmRisk = 0.01

// Measure times the trials within the session's budget. It may be called more than once.
func (s *Session) Measure(ctx context.Context, trials []*Trial) error {
	return s.MeasureWithin(ctx, trials, s.Budget)
}

// MeasureWithin is Measure with a budget of its own. Linking, and trials with a fixed number of processes,
// come on top of the budget.
//
// Each trial first gets a few processes. The rest of the time then goes, step by step, to the trials whose
// questions are still open; needOf says which those are. A budget can be too short for the first processes
// and for confirming the suspects that they show, and those are then played all the same.
func (s *Session) MeasureWithin(ctx context.Context, trials []*Trial, budget time.Duration) error {
	s.bar.Stop()
	l := &loop{Session: s, left: budget}
	var least, total time.Duration
	comparisons := 0
	for _, t := range trials {
		least += t.Least
		total += t.Share
		comparisons += max(0, len(t.Contenders)-1)
		if t.Processes == 0 {
			l.unstarted++
		}
	}
	s.bar = progress.Start(s.Progress, "timing", int64(total+max(budget, least)))
	if least > budget+time.Second {
		const text = "warning: %d measurements need about %v, so the time of %v cannot be kept"
		s.Note(fmt.Sprintf(text, len(trials), least.Round(time.Second), budget))
	}
	for i, t := range trials {
		if !t.Ranks {
			t.Risk = alarmRisk / 2 / float64(max(1, comparisons))
		}
		s.Describe(fmt.Sprintf("timing %d of %d: %s", i+1, len(trials), t.Title()))
		if err := l.begin(ctx, t); err != nil {
			return err
		}
	}
	for {
		t, processes := l.choose(trials)
		if t == nil {
			return nil
		}
		s.Describe("timing again: " + t.Title())
		if err := l.step(ctx, t, processes); err != nil {
			return err
		}
	}
}

// A loop is one call of MeasureWithin.
type loop struct {
	*Session
	left      time.Duration // of the budget
	unstarted int           // trials that will share it
}

// charge books the time since began to a trial.
func (l *loop) charge(t *Trial, began time.Time) {
	spent := l.now().Sub(began)
	t.Seconds += spent.Seconds()
	l.bar.Add(int64(spent))
	if t.Processes == 0 {
		l.left -= spent
	}
}

// begin prepares a trial and plays its first processes.
func (l *loop) begin(ctx context.Context, t *Trial) error {
	share := t.Share
	if t.Processes == 0 {
		share = max(0, l.left) / time.Duration(l.unstarted)
		l.unstarted--
	}
	began := l.now()
	if err := l.Prepare(ctx, t, share); err != nil {
		return err
	}
	l.charge(t, began)
	t.pair()
	l.Trials = append(l.Trials, t)
	l.Record.Measurements = append(l.Record.Measurements, t.Measurement)
	if len(t.Contenders) == 0 {
		return nil
	}
	t.need.layouts = min(l.mostLayouts(t), cmp.Or(t.Processes, firstLayouts))
	return l.step(ctx, t, cmp.Or(t.Processes, FirstProcesses))
}

// Prepare has the trial's arena check its contenders and plan its rounds, and passes on the warnings.
func (s *Session) Prepare(ctx context.Context, t *Trial, share time.Duration) error {
	t.PerProcess = 1
	if err := t.Arena.Prepare(ctx, t, share); err != nil {
		return err
	}
	for _, warning := range t.Warnings {
		// The report names every trial that has the warning.
		if !slices.ContainsFunc(s.Trials, func(earlier *Trial) bool { return slices.Contains(earlier.Warnings, warning) }) {
			s.Note(fmt.Sprintf("warning: %s: %s", t.Title(), warning))
		}
	}
	return nil
}

// choose returns the trial to go on with and the processes to give it, or nil if the measuring is over.
// An unconfirmed trial comes first. Of the others it takes the one that has had the least time, where a suspect
// may have twice as much: a suspect that cannot be settled must not starve the rest.
func (l *loop) choose(trials []*Trial) (*Trial, int) {
	open := slices.DeleteFunc(slices.Clone(trials), func(t *Trial) bool {
		return t.need.urgency == settled || t.need.urgency != unconfirmed && t.processTime > l.left
	})
	if len(open) == 0 {
		return nil, 0
	}
	weights := map[urgency]float64{unclear: 1, suspect: 0.5, unconfirmed: 0}
	t := slices.MinFunc(open, func(a, b *Trial) int {
		return cmp.Compare(weights[a.need.urgency]*a.Seconds, weights[b.need.urgency]*b.Seconds)
	})
	newLayouts := max(0, t.need.layouts-t.Layouts)
	if t.need.urgency == unconfirmed {
		return t, newLayouts
	}
	// Each look at the conclusions makes the next stricter, so a step adds as much again as there is.
	affordable := int(l.left / time.Duration(len(open)) / max(1, t.processTime))
	processes := max(2, min(len(t.ProcessLayouts), affordable)/2*2)
	t.need.layouts = t.Layouts + min(newLayouts, processes)
	return t, processes
}

// step plays more processes of a trial, in as many layouts as it needs, and then looks at what they show.
func (l *loop) step(ctx context.Context, t *Trial, processes int) error {
	if err := l.link(ctx, t, t.need.layouts); err != nil {
		return err
	}
	first := len(t.ProcessLayouts)
	for range processes / 2 {
		t.addCouple()
	}
	t.Rounds = len(t.ProcessLayouts) * t.PerProcess
	if err := l.Folder.Save(&l.Record); err != nil {
		return err
	}
	stepBegan := l.now()
	for process := first; process < len(t.ProcessLayouts); process++ {
		began := l.now()
		err := l.playProcess(ctx, t, process)
		l.charge(t, began)
		if failure, ok := errors.AsType[*Failure](err); ok && ctx.Err() == nil {
			l.abandon(t, failure)
			return nil
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
	}
	t.processTime = l.now().Sub(stepBegan) / time.Duration(processes)
	t.looks++
	t.need = l.needOf(t)
	return nil
}

// mostLayouts returns the most layouts in which a trial can be measured.
func (s *Session) mostLayouts(t *Trial) int {
	isFixed := func(c *Contender) bool { return c.Program == nil || c.Program.Target == nil }
	if slices.ContainsFunc(t.Contenders, isFixed) {
		return 1
	}
	return max(1, s.Layouts)
}

func (s *Session) link(ctx context.Context, t *Trial, layouts int) error {
	if layouts > max(1, t.Layouts) {
		for _, c := range t.Contenders {
			if err := c.Program.Link(ctx, layouts); err != nil {
				return err
			}
		}
	}
	t.Layouts = max(t.Layouts, layouts)
	s.Record.Layouts = max(s.Record.Layouts, t.Layouts)
	return nil
}

// addCouple plans two more processes, in the pair of twin layouts that has had the fewest.
func (t *Trial) addCouple() {
	if t.Layouts == 1 {
		t.ProcessLayouts = append(t.ProcessLayouts, 0, 0)
		return
	}
	had := make([]int, t.Layouts/2)
	for _, layout := range t.ProcessLayouts {
		had[layout/2]++
	}
	pair := slices.Index(had, slices.Min(had))
	t.ProcessLayouts = append(t.ProcessLayouts, 2*pair, 2*pair+1)
}

// playProcess plays the rounds of one process, and saves them once the process has ended.
// Writing between two rounds would disturb the second.
func (s *Session) playProcess(ctx context.Context, t *Trial, process int) error {
	play, closeProcess, err := t.Arena.Open(ctx, t, process)
	if err != nil {
		return err
	}
	played, err := t.playRounds(play, process)
	err = cmp.Or(err, closeProcess())
	for _, samples := range played {
		if err := s.Folder.AddRound(&s.Record.Environment, t.Measurement, samples); err != nil {
			return err
		}
	}
	return err
}

// playRounds returns the samples of each finished round, in the order of the contenders.
func (t *Trial) playRounds(play Play, process int) (played [][]result.Sample, err error) {
	for round := process * t.PerProcess; round < (process+1)*t.PerProcess; round++ {
		turns := make([][]result.Sample, len(t.Contenders))
		// All turns have the round's order, so that every contender waits equally long for its next.
		for range max(1, t.Turns) {
			for _, i := range order(len(t.Contenders), round) {
				sample, err := play(t.Contenders[i], round)
				if err != nil {
					return played, err
				}
				if sample.Ops > 0 {
					turns[i] = append(turns[i], sample)
				}
			}
		}
		samples := make([]result.Sample, len(t.Contenders))
		for i := range samples {
			samples[i] = result.Combine(turns[i])
		}
		played = append(played, samples)
	}
	return played, nil
}

// abandon ends a trial with the rounds that it has.
func (s *Session) abandon(t *Trial, failure *Failure) {
	s.Note(fmt.Sprintf("warning: %s: %s", t.Title(), ui.Printable(failure.Error())))
	t.Declined = append(t.Declined, failure.Declined)
	t.Rounds = len(t.Series[0].Samples)
	t.need = need{}
	t.Contenders = nil // so that none is profiled
	if t.Rounds == 0 {
		t.Series = nil
	}
}
