package hunt

import (
	"context"
	"os"
	"path/filepath"
	"testing"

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
	file := recordFile[king.Case]{path: path, game: "king", goal: "work=pushes", syntax: casefile.King()}
	err := file.replace(ctx, c.Append(nil), func(_ context.Context, held []king.Case) error {
		whileScoring()
		if len(held[0].Moves) >= moves {
			return NotBeaten("")
		}
		return nil
	})
	if err == NotBeaten("") { //nolint:errorlint // it is never wrapped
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

func TestOnlyARecordOfTheSameGameAndGoalIsReplaced(t *testing.T) {
	const weak = "A1 B1 1\nR\n"
	for comment, refusal := range map[string]string{
		"# found by: boardbench hunt king --goal work=pushes\r\n":             "",
		"# command: boardbench hunt 1063 --seed 2 --goal=work=pushes\n":       "",
		"# boardbench hunt --goal work=pushes king\n":                         "",
		"# found by: boardbench hunt king --goal work=blocked\n":              `for the goal "work=blocked"`,
		"# command: boardbench hunt 17837 --goal work=pushes --out best.in\n": "of the game newgame2",
		"# my best\n": "does not say which goal",
		"":            `add the line "# found by: boardbench hunt king --goal work=pushes"`,
	} {
		path := filepath.Join(t.TempDir(), "best.in")
		require.NoError(t, os.WriteFile(path, []byte(weak+comment), 0o666))
		err := offer(t.Context(), path, 5, func() {})
		if refusal == "" {
			assert.NoError(t, err, comment)
			assert.Equal(t, 5, movesIn(t, path), comment)
		} else {
			assert.ErrorContains(t, err, refusal)
			assert.Equal(t, 1, movesIn(t, path), comment)
		}
	}
}
