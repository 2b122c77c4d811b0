package hunt

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// The records rest on this: arithmetic on two cycles names the turn that the reference finds by playing.
func TestPairingsEndWhenTheArithmeticSays(t *testing.T) {
	for _, g := range stackGames() {
		h := stackHunt{game: g, rule: g.Rule}
		for _, halves := range halvings(h.rule, 8, 9, 9) {
			m := newPairSearch(halves, 0)
			_, _, err := m.parts.round(t.Context(), 1, 4000)
			require.NoError(t, err)
			partCycles, random, checked := m.followPool(t.Context()), rules.NewRandom(1), 0
			for range 100 {
				p := pairing{
					halving: halves, player: rules.NewPlayer(h.rule), shift: int64(random.Below(100)),
					a: favourFirst(&random, partCycles), b: favourFirst(&random, partCycles),
				}
				aim := int64(100 + random.Below(5000))
				game := p.latestEnding(t.Context(), 0, aim)
				if game.Score == 0 {
					continue
				}
				checked++
				require.LessOrEqual(t, game.Score, aim)
				require.Len(t, game.Case.Pieces, 9)
				result, err := h.reference(t.Context(), game.Case, aim)
				require.NoError(t, err)
				require.Equal(t, result.Turn, game.Score)
				end, ok := halves.endOf(t.Context(), &game.Case)
				require.True(t, ok)
				require.Equal(t, result.Turn, end)
			}
			assert.Greater(t, checked, 5, "%s, groups of %d", g.Name, halves.group)
		}
	}
}

func TestRegionsGiveThePeriodOfTheWholeGame(t *testing.T) {
	for _, rule := range []stack.Rule{stack.BottomMoves, stack.AnyMoves} {
		space, scorer, random := wholeBoards(6, 6, 6, 1), newPeriodScorer(rule, 1<<20), rules.NewRandom(2)
		space.walled = true
		var parent, c stack.Case
		for range 300 {
			space.fresh(&random, &parent)
			space.mutate(&random, &parent, &c)
			require.NoError(t, c.Validate())
			period, _, err := scorer.score(t.Context(), &c, 0, 1<<20)
			require.NoError(t, err)
			require.Equal(t, rules.NewPlayer(rule).Follow(t.Context(), &c, 1<<24).Period, max(period, 0))
		}
	}
}
