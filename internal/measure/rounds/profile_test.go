package rounds

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/boardbench/boardbench/internal/measure/result"
)

type profilingArena struct {
	Arena
	Profiler
}

// timed makes up a trial in which contenders a, b, c and so on took the given times.
func timed(kind result.Kind, name string, times ...float64) *Trial {
	m := &result.Measurement{Info: result.Info{Name: name, Kind: kind}, PerProcess: 1}
	t := &Trial{Measurement: m, Arena: profilingArena{}}
	for i, ns := range times {
		c := Contender{Name: string(rune('a' + i))}
		for round := range 8 {
			c.Samples = append(c.Samples, result.Sample{NsPerUnit: ns * (1 + 0.001*float64(round*i%3))})
		}
		label := c.Name
		if kind == result.Benchmark {
			c.Name = name
		}
		t.Enter(label, c)
	}
	t.pair()
	return t
}

func chosen(trials ...*Trial) string {
	var names []string
	for _, r := range (&Session{Options: Options{Quick: true}}).chooseRecordings(trials) {
		names = append(names, r.trial.Name+"/"+r.contender.Label)
	}
	return strings.Join(names, " ")
}

func TestEachEngineIsProfiledWhereItDiffersMost(t *testing.T) {
	assert.Equal(t, "short/a short/c long/a long/b", chosen(
		timed(result.Typical, "plain", 10, 9, 9),
		timed(result.Typical, "short", 10, 8, 30),
		timed(result.Typical, "long", 10, 2, 5),
		timed(result.Worst, "worst", 10, 100, 100),
		timed(result.Scale, "scale", 10, 100, 100)))
	assert.Equal(t, "first/a", chosen(timed(result.Typical, "first", 1), timed(result.Typical, "second", 1)))
}

func TestOnlyTheBenchmarksThatDifferMostAreProfiled(t *testing.T) {
	var trials []*Trial
	for i, ns := range []float64{1, 1.2, 1.01, 0.5, 1, 3, 1.1, 1.02} {
		trials = append(trials, timed(result.Benchmark, fmt.Sprint(i), 1, ns))
	}
	assert.Equal(t, "1/a 1/b 3/a 3/b 5/a 5/b 6/a 6/b", chosen(trials...))
}

func TestFileNamesAreSafeAndDistinct(t *testing.T) {
	names := fileNames{}
	assert.Equal(t, "king-random-grid@base", names.take("king", "random", "grid@base"))
	assert.Equal(t, "p-Sort_n=1_.._b-a_2", names.take("p", "Sort/n=1/../<b", "a#2"))
	assert.Equal(t, "p-sort_n=1_.._b-a_2-2", names.take("p", "sort/n=1:..?b", "a 2"))
	assert.Len(t, names.take("p", strings.Repeat("x", 300)), 62)
}
