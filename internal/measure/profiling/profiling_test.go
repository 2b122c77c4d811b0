package profiling

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

type profilingArena struct {
	rounds.Arena
	Profiler
}

// timed makes up a trial in which contenders a, b, c and so on took the given times. The first is the baseline.
func timed(name string, times ...float64) *rounds.Trial {
	m := &result.Measurement{Info: result.Info{Name: name}, PerProcess: 1, Layouts: 8}
	t := &rounds.Trial{Measurement: m, Arena: profilingArena{}}
	for i, ns := range times {
		c := &rounds.Contender{Series: result.Series{Label: string(rune('a' + i))}}
		if i > 0 {
			c.Baseline = "a"
		}
		for round := range 8 {
			taken := ns * (1 + 0.001*float64(round*i%3))
			c.Samples = append(c.Samples, result.Sample{Ops: 1, NsPerOp: taken, NsPerUnit: taken})
		}
		t.Contenders = append(t.Contenders, c)
		t.Series = append(t.Series, &c.Series)
	}
	return t
}

// planned returns the profiles that choose plans in a quick run.
func planned(choose func(*job, []*rounds.Trial), trials ...*rounds.Trial) (names string, lengths []time.Duration) {
	j := &job{Session: &rounds.Session{Options: rounds.Options{Quick: true}, Record: result.Run{Paired: true}}}
	choose(j, trials)
	for _, r := range j.recordings {
		names += " " + r.trial.Name + "/" + r.contender.Label
		lengths = append(lengths, r.length)
	}
	return strings.TrimSpace(names), lengths
}

func TestEachContenderIsProfiledWhereItDiffersMost(t *testing.T) {
	names, _ := planned((*job).chooseEach, timed("plain", 10, 9, 9), timed("short", 10, 8, 30), timed("long", 10, 2, 5))
	assert.Equal(t, "short/a short/c long/a long/b", names)
	names, _ = planned((*job).chooseEach, timed("first", 1), timed("second", 1))
	assert.Equal(t, "first/a", names)
}

func TestOnlyTheLargestDifferencesAreProfiled(t *testing.T) {
	var trials []*rounds.Trial
	for i, ns := range []float64{1, 1.2, 1.07, 0.5, 1, 3, 1.1, 1.001} {
		trials = append(trials, timed(fmt.Sprint(i), 1, ns))
	}
	names, _ := planned((*job).chooseDifferences, trials...)
	assert.Equal(t, "1/a 1/b 3/a 3/b 5/a 5/b 6/a 6/b", names)
	names, _ = planned((*job).chooseDifferences, trials[0], trials[7])
	assert.Empty(t, names, "both are the same")
}

func TestAChangeOfAllocationsAloneIsProfiled(t *testing.T) {
	trial := timed("same", 10, 10)
	work := trial.Contenders[1]
	work.Program = new(builds.Program)
	for i := range work.Samples {
		work.Samples[i].BytesPerOp, work.Samples[i].AllocsPerOp = 16, 1
	}
	names, lengths := planned((*job).chooseDifferences, trial)
	assert.Equal(t, "same/a same/b same/b", names)
	assert.Equal(t, allocationTime, lengths[2])
}

func TestASmallDifferenceBetweenBuildsGetsALongerProfile(t *testing.T) {
	small, large := timed("small", 10, 11), timed("large", 10, 50)
	small.Contenders[1].Program = new(builds.Program)
	large.Contenders[1].Program = new(builds.Program)
	_, lengths := planned((*job).chooseDifferences, small, large)
	most, least := quickMostSamples*sampleTime, quickMostSamples/3*sampleTime
	assert.Equal(t, []time.Duration{most, most, least, least}, lengths)
}

func TestFileNamesAreSafeAndDistinct(t *testing.T) {
	names := fileNames{}
	assert.Equal(t, "king-random-grid@base", names.take("king", "random", "grid@base"))
	assert.Equal(t, "p-Sort_n=1_.._b-a_2", names.take("p", "Sort/n=1/../<b", "a#2"))
	assert.Equal(t, "p-sort_n=1_.._b-a_2-2", names.take("p", "sort/n=1:..?b", "a 2"))
	assert.Len(t, names.take("p", strings.Repeat("x", 300)), 62)
}
