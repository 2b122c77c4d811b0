package gen

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

var (
	update    = flag.Bool("update", false, "rewrite testdata/hashes.txt")
	bothRules = []stack.Rule{stack.BottomMoves, stack.AnyMoves}
)

func filled[C any](t *testing.T, family Family[C], shape Shape, seed uint64, count int) []C {
	t.Helper()
	cases := make([]C, count)
	require.NoError(t, family.Fill(t.Context(), shape, seed, 0, cases), family.Name)
	return cases
}

type textCase[C any] interface {
	*C
	Validate() error
	Append([]byte) []byte
}

// checkFamilies holds each family to the package's promises, and returns a hash of its cases.
func checkFamilies[C any, P textCase[C]](t *testing.T, game string, families []Family[C]) (hashes string) {
	t.Helper()
	for _, family := range families {
		if family.Name == "records" || strings.HasPrefix(family.Name, "slowest-") {
			continue // a fixed list, which has its own test
		}
		if strings.HasPrefix(family.Name, "worst-") {
			continue // another name for one of the others
		}
		name := game + " " + family.Name
		cases := filled(t, family, family.Shape, 1, 4)
		reused := filled(t, family, family.Shape, 2, 2)
		hash, seen := sha256.New(), map[string]bool{string(P(&reused[0]).Append(nil)): true}
		for i := range cases {
			require.NoError(t, P(&cases[i]).Validate(), name)
			text := P(&cases[i]).Append(nil)
			assert.False(t, seen[string(text)], "%s repeats a case", name)
			seen[string(text)] = true
			hash.Write(text)
		}
		hashes += fmt.Sprintf("%s %x\n", name, hash.Sum(nil)[:8])

		require.NoError(t, family.Fill(t.Context(), family.Shape, 1, 2, reused))
		assert.Equal(t, cases[2:], reused, "%s depends on more than seed and index", name)

		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		require.ErrorIs(t, family.Fill(cancelled, family.Shape, 1, 0, reused), context.Canceled, name)
		require.Error(t, family.Fill(t.Context(), Shape{Size: -1, Moves: -1}, 1, 0, reused), name)
	}
	return hashes
}

func TestEveryFamilyGivesTheSameBytesEverywhere(t *testing.T) {
	const golden = "testdata/hashes.txt"
	got := checkFamilies(t, "newgame", NewGame()) + checkFamilies(t, "newgame2", NewGame2()) +
		checkFamilies(t, "king", King())
	if *update {
		require.NoError(t, os.WriteFile(golden, []byte(got), 0o600))
	}
	want, err := os.ReadFile(golden)
	require.NoError(t, err)
	assert.Equal(t, string(want), got)
}

func TestImpossibleShapesAreExplained(t *testing.T) {
	for _, test := range []struct {
		family Family[stack.Case]
		shape  Shape
		want   string
	}{
		{randomBoards(), Shape{Size: 3, Pieces: 10, Stack: 4, Turns: 9}, "10 pieces do not fit on a 3x3 board"},
		{randomBoards(), Shape{Size: 5000, Pieces: 10, Stack: 4, Turns: 9}, "size to be from 1 to 4096, found 5000"},
		{randomBoards(), Shape{Size: 5, Pieces: 10, Stack: 1, Turns: 9}, "stack height"},
		{towers(stack.AnyMoves), Shape{Size: 20, Pieces: 400, Stack: 4, Turns: 9}, "a size of at least 22"},
		{towers(stack.AnyMoves), Shape{Size: 20, Pieces: 3, Stack: 4, Turns: 9}, "at least 4 pieces"},
		{endless(stack.AnyMoves), Shape{Size: 2, Pieces: 1, Stack: 4, Turns: 9}, "found no 2x2 board"},
		{endless(stack.AnyMoves), Shape{Size: 12, Pieces: 10, Stack: 4, Turns: stack.MaxTurns}, "ask for at most"},
	} {
		assert.ErrorContains(t, test.family.Fill(t.Context(), test.shape, 1, 0, make([]stack.Case, 100)), test.want)
	}
}

func colourShares(cases []stack.Case) (shares [3]float64) {
	for _, c := range cases {
		for _, colour := range c.Cells {
			shares[colour] += 1 / float64(len(cases)*len(c.Cells))
		}
	}
	return shares
}

func TestRandomBoardsAreUniformAndJudgeValid(t *testing.T) {
	cases := filled(t, randomBoards(), judgeShape(), 1, 500)
	shares := colourShares(cases)
	assert.InDeltaSlice(t, []float64{1. / 3, 1. / 3, 1. / 3}, shares[:], 0.01)
	assert.NoError(t, cases[0].WithinJudgeLimits())
	full := filled(t, randomBoards(), Shape{Size: 9, Pieces: 81, Stack: 4, Turns: 1}, 1, 1)
	assert.NoError(t, full[0].Validate())
}

// requireEndless keeps every position of c, which the generator does not.
func requireEndless(t *testing.T, rule stack.Rule, c *stack.Case) {
	t.Helper()
	var g rules.Stack
	g.Reset(rule, c)
	seen := map[[stack.JudgeMaxPieces]stack.Placed]bool{}
	for range c.Turns + 1 {
		var position [stack.JudgeMaxPieces]stack.Placed
		g.AppendPosition(position[:0])
		seen[position] = true
		g.PlayTurn()
	}
	require.False(t, g.Ends, "the game ends")
	require.Len(t, seen, int(c.Turns)+1, "the game repeats a position")
}

func TestEndlessGamesNeitherEndNorRepeat(t *testing.T) {
	for _, rule := range bothRules {
		cases := filled(t, endless(rule), judgeShape(), 3, 40)
		assert.InDelta(t, 0.14, colourShares(cases)[stack.Blue], 0.03)
		for i := range cases {
			require.NoError(t, cases[i].WithinJudgeLimits())
			requireEndless(t, rule, &cases[i])
		}
	}
}

func TestKingFamiliesKeepTheirCharacterToTheEnd(t *testing.T) {
	const moves = 100_000
	late := func(family Family[king.Case]) (pushes, blocked float64) {
		c := filled(t, family, Shape{Moves: 2 * moves}, 1, 1)[0]
		whole := rules.CountKing(&c)
		c.Moves = c.Moves[:moves]
		early := rules.CountKing(&c)
		return float64(whole.Pushes-early.Pushes) / moves, float64(whole.Blocked-early.Blocked) / moves
	}
	pushes, _ := late(pushy())
	assert.InDelta(t, 0.33, pushes, 0.06)
	_, blocked := late(walls())
	assert.InDelta(t, 0.5, blocked, 0.01)
	pushes, _ = late(randomMoves())
	assert.Zero(t, pushes)
}

func BenchmarkEndless(b *testing.B) {
	for name, rule := range map[string]stack.Rule{"newgame": stack.BottomMoves, "newgame2": stack.AnyMoves} {
		b.Run(name, func(b *testing.B) {
			cases := make([]stack.Case, 1000)
			for b.Loop() {
				require.NoError(b, endless(rule).Fill(b.Context(), judgeShape(), 1, 0, cases))
			}
		})
	}
}
