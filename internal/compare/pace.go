package compare

import (
	"math"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// A job is Count cases of a pool from First on, played Passes times over.
type job struct{ First, Count, Passes int }

// A pace says which cases of a pool each contender plays in a round, and how often.
// All the contenders play the same slice of the pool, and a fast one plays it several times.
type pace struct {
	poolTimes map[string]time.Duration // by label: about how long the contender takes for all the cases
	startCost time.Duration            // of one process of every contender
	sample    time.Duration            // that a fast contender's passes are to last
}

const (
	// The closer two samples are in time, the more of their noise they share. But where slow contenders
	// make a round long anyway, the fast ones may as well have more than the shortest sample.
	shortestSample, longestSample = 3 * time.Millisecond, 10 * time.Millisecond
	mostRounds                    = 6 // in a process
)

func newPace() *pace { return &pace{poolTimes: map[string]time.Duration{}} }

// plan sets the trial's slice and its rounds in a process, so that its first processes take about half of the share.
// A slice has minSlice cases, or twice as many if there is time.
func (p *pace) plan(t *rounds.Trial, minSlice int, share, clockStep time.Duration) {
	perProcess := share/2/rounds.FirstProcesses - p.startCost
	if t.Processes > 0 {
		perProcess = share/time.Duration(t.Processes) - p.startCost
	}
	p.sample = max(shortestSample, 10*clockStep)
	t.Slice = min(t.Cases, 2*minSlice)
	if mostRounds/2*p.roundTime(t) > perProcess {
		t.Slice = min(t.Cases, minSlice)
	}
	t.PerProcess = min(max(1, int(perProcess/p.roundTime(t))), mostRounds)
	p.sample = max(p.sample, min(longestSample, p.roundTime(t)/time.Duration(3*len(t.Contenders)+1)))
}

// roundTime estimates how long a round takes. The first contender plays twice, since it is the control too.
func (p *pace) roundTime(t *rounds.Trial) (total time.Duration) {
	for i, c := range t.Contenders {
		took := max(p.sample, p.timeFor(t, c, t.Slice))
		if i == 0 && !t.NoControl {
			took *= 2
		}
		total += took
	}
	return max(1, total)
}

func (p *pace) timeFor(t *rounds.Trial, c *rounds.Contender, cases int) time.Duration {
	return max(1, time.Duration(float64(p.poolTimes[c.Plays()])*float64(cases)/float64(t.Cases)))
}

// job returns a contender's part in a round. The slices rotate through the pool, and the last ends where the pool does.
func (p *pace) job(t *rounds.Trial, c *rounds.Contender, round int) job {
	slices := (t.Cases + t.Slice - 1) / t.Slice
	couple, within := round/t.PerProcess/2, round%t.PerProcess // twin layouts play the same cases
	first := (couple*t.PerProcess + within) % slices * t.Slice
	passes := math.Round(float64(p.sample) / float64(p.timeFor(t, c, t.Slice)))
	return job{First: min(first, t.Cases-t.Slice), Count: t.Slice, Passes: max(1, int(passes))}
}

// warmUp returns what a contender plays untimed in a new process: a sample's time of
// cases, or none if one case dwarfs the cost of a cold start.
func (p *pace) warmUp(t *rounds.Trial, c *rounds.Contender, round int) job {
	if p.timeFor(t, c, 1) > 20*time.Millisecond {
		return job{}
	}
	j := p.job(t, c, round)
	share := min(1, float64(shortestSample)/float64(p.timeFor(t, c, j.Count)))
	return job{First: j.First, Count: max(1, int(share*float64(j.Count))), Passes: 1}
}

// Worst cases and the points of a sweep come on top of the budget, with a fixed effort.
const (
	worstProcesses, worstShare = 12, 4 * time.Second
	sweepProcesses             = 8
)

// stateEffort tells the loop what kind of question a trial asks.
func stateEffort(t *rounds.Trial) {
	t.Ranks = !t.Revisions
	switch t.Kind {
	case result.Worst:
		t.Processes, t.Share = worstProcesses, worstShare
	case result.Scale:
		t.Processes, t.NoControl = sweepProcesses, true
	}
}

// clockStep returns the smallest advance of the clock by which samples are timed.
func (s *session) clockStep() time.Duration { return time.Duration(s.Record.Environment.ClockStep) }
