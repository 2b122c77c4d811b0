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
	part      time.Duration            // the least that a part of a sample lasts
}

const (
	// The closer two samples are in time, the more of their noise they share. But where slow contenders
	// make a round long anyway, the fast ones may as well have more than the shortest sample.
	shortestSample, longestSample = 3 * time.Millisecond, 10 * time.Millisecond
	// A process plays usualRounds, or more if that would not last startsInLife times as long as starting it does.
	// It then records no more than mostSamples, since each is a line of the result folder.
	usualRounds, startsInLife, mostSamples = 6, 2, 48

	// A core's speed can change from one millisecond to the next, so a sample is played in parts, in turn with
	// the other contenders' parts. In a part shorter than shortestPart, refilling the caches would show.
	shortestPart = time.Millisecond
	mostTurns    = 16 // in a round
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
	p.part = max(shortestPart, 10*clockStep)
	if t.Revisions { // an engine pays for the caches as its older self does
		p.part = max(shortestPart/4, 10*clockStep)
	}
	t.Slice = min(t.Cases, 2*minSlice)
	if usualRounds/2*p.roundTime(t) > perProcess {
		t.Slice = min(t.Cases, minSlice)
	}
	wished := min(int(startsInLife*p.startCost/p.roundTime(t)), mostSamples/(len(t.Contenders)+1))
	t.PerProcess = max(1, min(max(usualRounds, wished), int(perProcess/p.roundTime(t))))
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

// parts cuts a contender's job into as many parts as it has time for, up to mostTurns. It cuts between
// passes or else, if partCases is not 0, between batches of at least so many cases.
func (p *pace) parts(t *rounds.Trial, c *rounds.Contender, whole job, partCases int) (parts []job) {
	count := min(mostTurns, int(p.timeFor(t, c, whole.Count*whole.Passes)/p.part))
	if whole.Passes == 1 && partCases > 0 {
		batches := whole.Count / partCases
		count = max(1, min(count, batches))
		for i := range count {
			from, to := i*batches/count*partCases, (i+1)*batches/count*partCases
			if i == count-1 {
				to = whole.Count
			}
			parts = append(parts, job{First: whole.First + from, Count: to - from, Passes: 1})
		}
		return parts
	}
	count = max(1, min(count, whole.Passes))
	for i := range count {
		part := whole
		part.Passes = (i+1)*whole.Passes/count - i*whole.Passes/count
		parts = append(parts, part)
	}
	return parts
}

// inTurn returns the part to play in a turn, so that the parts are evenly spread over the turns.
// It returns the zero job for a turn that the contender passes.
func inTurn(parts []job, turn, turns int) job {
	before, after := turn*len(parts)/turns, (turn+1)*len(parts)/turns
	if before == after {
		return job{}
	}
	return parts[before]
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
