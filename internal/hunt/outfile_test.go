package hunt

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/games/game"
)

// offer has a new hunt offer a case whose score is its length.
func offer(ctx context.Context, path string, moves int, whileScoring func()) error {
	c := king.Case{Stone: 1, Moves: make([]king.Move, moves)}
	file := outFile[king.Case]{path: path, syntax: casefile.King()}
	err := file.replace(ctx, c.Append(nil), func(held []king.Case) error {
		whileScoring()
		if len(held[0].Moves) >= moves {
			return notBeaten("")
		}
		return nil
	})
	if err == notBeaten("") { //nolint:errorlint // it is never wrapped
		return nil
	}
	return err
}

func movesIn(t *testing.T, path string) int {
	t.Helper()
	cases, err := game.KingGame().Read(t.Context(), path, nil)
	require.NoError(t, err)
	return len(cases[0].Moves)
}

func TestACaseThatArrivesWhileAnotherIsScoredStays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "best.in")
	require.NoError(t, offer(t.Context(), path, 1, func() {}))
	offerBetter := func() { require.NoError(t, offer(t.Context(), path, 3, func() {})) }
	require.NoError(t, offer(t.Context(), path, 2, offerBetter))
	assert.Equal(t, 3, movesIn(t, path))
}

func TestTheBestOfManyHuntsAtOnceStays(t *testing.T) {
	const hunts = 12
	path := filepath.Join(t.TempDir(), "best.in")
	var group errgroup.Group
	for i := range hunts {
		group.Go(func() error { return offer(t.Context(), path, hunts-i, func() {}) })
	}
	require.NoError(t, group.Wait())
	assert.Equal(t, hunts, movesIn(t, path))
}

// A transcript is what a hunt has printed.
type transcript struct{ output, notes strings.Builder }

func (r *transcript) options(request Request) Options {
	notef := func(format string, args ...any) { fmt.Fprintf(&r.notes, format+"\n", args...) }
	return Options{Request: request, Seed: 1, Output: &r.output, Progress: io.Discard, Notef: notef}
}

func TestAnInterruptedHuntDoesNotWaitForTheReference(t *testing.T) {
	const record = "../../gen/records/newgame2/longest.in" // the reference needs many seconds for it
	var got transcript
	o := got.options(Request{Goal: "longest"})
	o.From, o.Out = []string{record}, filepath.Join(t.TempDir(), "best.in")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() {
		defer interrupt()
		for _, err := os.Stat(o.Out); err != nil && ctx.Err() == nil; _, err = os.Stat(o.Out) {
			time.Sleep(time.Millisecond)
		}
	}()
	require.NoError(t, Run(ctx, game.Builtin(), "newgame2", o))
	assert.Contains(t, got.notes.String(), "there was no time to confirm it")
	saved, err := os.ReadFile(o.Out)
	require.NoError(t, err)
	assert.Equal(t, got.output.String(), string(saved))
}

func TestEarlierCasesPastTheTimeAreLeftUnscored(t *testing.T) {
	var got transcript
	o := got.options(Request{Goal: "work=pushes", Moves: 1})
	o.From, o.Time = []string{filepath.Join(t.TempDir(), "many.in")}, time.Nanosecond
	require.NoError(t, os.WriteFile(o.From[0], slices.Repeat([]byte("A1 A2 1\nT\n"), 100), 0o600))
	require.NoError(t, Run(t.Context(), game.Builtin(), "king", o))
	assert.Contains(t, got.notes.String(), "time for only 1 of the 100 cases")
	assert.Equal(t, "A1 A2 1\nT\n", got.output.String())
}
