package worker

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/result"
)

const releasedExchange = "../../../cmd/boardbench/testdata/fc071ae/worker.exchange"

func TestMain(m *testing.M) {
	switch strings.Join(os.Args[1:], " ") {
	case "worker lengths":
		_ = Serve(context.Background(), lengths(), os.Stdin, os.Stdout)
	case "worker released":
		replayRelease()
	default:
		_ = os.Setenv("GORACE", os.Getenv("GORACE")+" atexit_sleep_ms=0") // or each worker would linger
		m.Run()
	}
}

// replayRelease answers as the release's worker did, for as long as it is asked the same.
func replayRelease() {
	recording, _ := os.ReadFile(releasedExchange)
	requests := bufio.NewReader(os.Stdin)
	for line := range strings.Lines(string(recording)) {
		if line[0] == '<' {
			fmt.Print(line[2:])
			continue
		}
		request, _ := requests.ReadString('\n')
		if request != line[2:] {
			fmt.Fprintln(os.Stderr, "the release was never asked", request)
			return
		}
	}
}

// lengths is a task whose cases are words, and whose results are their lengths.
func lengths() Task[string, int] {
	return Task[string, int]{
		Parse:        func(text []byte) ([]string, error) { return strings.Fields(string(text)), nil },
		NewEngine:    func(name string) (Engine[string, int], error) { return counter(name), nil },
		AppendResult: func(n *int, text []byte) []byte { return fmt.Append(text, *n) },
	}
}

// A counter's name says how it misbehaves.
type counter string

var garbage []byte

func (c counter) Accept(word *string) error {
	if c == "picky" && len(*word) > 3 {
		return errors.New("too long")
	}
	return nil
}

func (c counter) Run(ctx context.Context, cases []string, out []int) error {
	switch c {
	case "idle":
		return nil
	case "chatty":
		fmt.Print(strings.Repeat("debug: here\n", 1<<16))
	case "crashing":
		panic("out of words")
	case "wasteful":
		garbage = make([]byte, 1024)
	case "stuck":
		<-ctx.Done()
	}
	for i, word := range cases {
		out[i] = len(word)
	}
	return ctx.Err()
}

func start(ctx context.Context, t *testing.T) *Process {
	t.Helper()
	p, err := Start(ctx, os.Args[0], "lengths", []byte("one two three"), 1)
	require.NoError(t, err)
	t.Cleanup(p.Close)
	return p
}

func TestTheClientStillSpeaksToTheRelease(t *testing.T) {
	p, err := Start(t.Context(), os.Args[0], "released", []byte("A1 A2 2\nB\nRT\nC1 B1 1\nL\n"), 7)
	require.NoError(t, err)
	defer p.Close()
	assert.Equal(t, result.FirstHarness, p.Harness)
	for _, engine := range []string{"grid", "table"} {
		reply, err := p.Check(engine)
		require.NoError(t, err)
		assert.Equal(t, []uint64{4424258568106976632, 9027515720230948118}, reply.Digests)
	}
	reply, err := p.Play(Job{Engine: "table", Instance: 1, First: 1, Count: 1, Passes: 3})
	require.NoError(t, err)
	assert.Equal(t, Reply{Passes: 3, Elapsed: 3496}, reply)
}

func TestDigestsFollowTheResults(t *testing.T) {
	p := start(t.Context(), t)
	right, err := p.Check("plain")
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
	p, job := start(t.Context(), t), Job{Engine: "wasteful", Count: 3, Passes: 100}
	reply, err := p.Play(job)
	require.NoError(t, err)
	assert.InDelta(t, 100*1024, reply.Bytes, 10*1024)

	reply, err = p.Profile(job, Alloc, 0)
	require.NoError(t, err)
	recorded, err := profile.Parse(bytes.NewReader(reply.Profile))
	require.NoError(t, err)
	assert.Contains(t, recorded.String(), p.Harness+"counter.Run")
	assert.Contains(t, recorded.String(), PlayFrame)
}

func TestAFailureNamesItsCause(t *testing.T) {
	for engine, cause := range map[string]string{
		"chatty":   `engine chatty: it printed "debug: here" to standard output`,
		"crashing": "panic: out of words",
	} {
		_, err := start(t.Context(), t).Check(engine)
		assert.ErrorContains(t, err, cause)
	}
}

func TestCancellingEndsALongJob(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	p := start(ctx, t)
	time.AfterFunc(10*time.Millisecond, cancel)
	_, err := p.Check("stuck")
	assert.ErrorIs(t, err, context.Canceled)
}
