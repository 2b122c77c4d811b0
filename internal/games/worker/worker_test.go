package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/games/game"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "worker" {
		if err := Main(oddGames(), os.Args[2]); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		return
	}
	m.Run()
}

type kingEngine = engines.Engine[king.Case, king.Result]

// An odd engine is the reference, but misbehaves as its name says.
type odd struct {
	kingEngine
	name string
}

func oddGames() game.Set {
	g := game.KingGame()
	reference := g.Reference()
	for _, name := range []string{"picky", "idle", "chatty", "panicking", "crashing", "wasteful", "stuck"} {
		newOdd := func() kingEngine { return odd{reference.New(), name} }
		g.Engines = append(g.Engines, engines.Spec[king.Case, king.Result]{Name: name, New: newOdd})
	}
	return game.Set{King: g}
}

var garbage []byte

func (o odd) Accept(c *king.Case) error {
	if o.name == "picky" && len(c.Moves) > 1 {
		return errors.New("too long")
	}
	return nil
}

func (o odd) Run(ctx context.Context, cases []king.Case, out []king.Result) error {
	chatter := func() { fmt.Print(strings.Repeat("debug: \x1b here\n", 1<<16)) }
	switch o.name {
	case "idle":
		return nil
	case "chatty":
		chatter()
	case "panicking":
		panic("out of squares")
	case "crashing":
		chatter()
		go panic("out of squares")
		time.Sleep(time.Hour)
	case "wasteful":
		garbage = make([]byte, 1024)
	case "stuck":
		for {
			garbage = garbage[:0]
		}
	}
	return o.kingEngine.Run(ctx, cases, out)
}

func start(ctx context.Context, t *testing.T) *Process {
	t.Helper()
	cases := []byte("A1 H8 1\nT\nA1 H8 1\nT\nA1 H8 2\nT\nT\n")
	p, err := Start(ctx, Config{Binary: os.Args[0], Game: "king", Cases: cases})
	require.NoError(t, err)
	t.Cleanup(p.Close)
	return p
}

func TestDigestsFollowTheResults(t *testing.T) {
	p := start(t.Context(), t)
	right, err := p.Check("grid")
	require.NoError(t, err)
	require.Len(t, right.Digests, 3)
	assert.Equal(t, right.Digests[0], right.Digests[1])
	assert.NotEqual(t, right.Digests[0], right.Digests[2])

	idle, err := p.Check("idle")
	require.NoError(t, err)
	assert.NotEqual(t, right.Digests, idle.Digests, "it must not inherit the results")

	picky, err := p.Check("picky")
	require.NoError(t, err)
	assert.Equal(t, "case 3: too long", picky.Declined)
}

func TestAllocationsAreCountedAndProfiled(t *testing.T) {
	p := start(t.Context(), t)
	job := Job{Engine: "wasteful", Count: 3, Passes: 100}
	reply, err := p.Play(job)
	require.NoError(t, err)
	assert.InDelta(t, 100*1024, reply.Bytes, 10*1024)

	reply, err = p.Profile(job, Alloc, 0, t.TempDir())
	require.NoError(t, err)
	recorded, err := profile.Parse(bytes.NewReader(reply.Profile))
	require.NoError(t, err)
	assert.Contains(t, recorded.String(), p.Harness+"odd.Run")
	assert.Contains(t, recorded.String(), PlayFrame)
}

func TestProfilingIsNotTakenForPrinting(t *testing.T) {
	p := start(t.Context(), t)
	p.Printed = func(lines string) { t.Error("printed:", lines) }
	for _, mode := range []Mode{CPU, Trace} {
		reply, err := p.Profile(Job{Engine: "grid", Count: 3, Passes: 100}, mode, time.Millisecond, t.TempDir())
		require.NoError(t, err)
		assert.NotEmpty(t, reply.Profile)
		assert.GreaterOrEqual(t, reply.Elapsed, time.Millisecond)
	}
}

func TestWhatAnEnginePrintsIsShownBriefly(t *testing.T) {
	p := start(t.Context(), t)
	var printed string
	p.Printed = func(lines string) { printed += lines }
	_, err := p.Play(Job{Engine: "chatty", Count: 3, Passes: 3})
	require.NoError(t, err)
	p.Close()
	p.Close()
	assert.Equal(t, strings.Repeat(`  debug: \x1b here`+"\n", 3)+"  ...", printed)
	assert.Less(t, len(p.stderr.Bytes()), 64<<10)
}

func TestAFailureNamesItsCauseBriefly(t *testing.T) {
	for _, engine := range []string{"panicking", "crashing"} {
		_, err := start(t.Context(), t).Check(engine)
		require.ErrorContains(t, err, "engine "+engine+": ")
		assert.ErrorContains(t, err, "panic: out of squares")
		assert.ErrorContains(t, err, "worker_test.go:")
		assert.NotContains(t, err.Error(), "debug")
	}
}

func TestALoopingEngineIsStoppedAtTheLimit(t *testing.T) {
	p := start(t.Context(), t)
	p.Limit = 50 * time.Millisecond
	p.LimitAdvice = "be patient"
	_, err := p.Check("stuck")
	assert.EqualError(t, err, "engine stuck: it was still playing after 50ms: be patient")
}

func TestCancellingIsNoFailureOfTheEngine(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	p := start(ctx, t)
	time.AfterFunc(10*time.Millisecond, cancel)
	_, err := p.Check("stuck")
	assert.Equal(t, context.Canceled, err)
}

func TestCountsSurvivePacking(t *testing.T) {
	counts := make([]uint32, 1000)
	counts[0], counts[999] = 1<<32-1, 7
	unpacked := maps.Collect(Count{Packed: packCounts(counts)}.Blocks())
	assert.Equal(t, map[int]uint32{0: 1<<32 - 1, 999: 7}, unpacked)
}
