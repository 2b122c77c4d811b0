package gen_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/hunt"
	"github.com/boardbench/boardbench/internal/hunt/exact"
)

var giants = flag.Bool("giants", false, "have the reference confirm even the longest records, which takes minutes")

func replayRecords[C, R any](t *testing.T, g *game.Game[C, R],
	newGoal func(*game.Game[C, R], hunt.Request, int64) (*exact.Goal[C], error),
) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("records", g.Name, "*.in"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	family, err := g.Family("records")
	require.NoError(t, err)
	cases := make([]C, len(paths))
	require.NoError(t, family.Fill(t.Context(), family.Shape, 1, 0, cases))

	header := regexp.MustCompile(`# command: boardbench hunt \w+ --goal (\S+).*\n# score: (.*)\n`)
	for i, path := range paths {
		t.Run(path, func(t *testing.T) {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			found := header.FindStringSubmatch(string(text))
			require.NotNil(t, found, "a record gives its command and its score")
			require.True(t, strings.HasSuffix(string(text), "\n"+string(g.AppendCase(&cases[i], nil))))
			name, score := found[1], found[2]

			goal, err := newGoal(g, hunt.Request{Goal: name}, 0)
			require.NoError(t, err)
			record, err := goal.Assess(t.Context(), cases[i])
			require.NoError(t, err)
			assert.Equal(t, score, goal.Describe(record.Score))
			if isGiant := name == "longest" && record.Score > 1_000_000; !isGiant || *giants {
				assert.NoError(t, goal.Confirm(t.Context(), record))
			}
		})
	}
}

func TestRecordsReplayToTheirScores(t *testing.T) {
	replayRecords(t, game.NewGame(), exact.ForStack)
	replayRecords(t, game.NewGame2(), exact.ForStack)
	replayRecords(t, game.KingGame(), exact.ForKing)
}
