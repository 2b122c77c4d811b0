package guided

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/rules"
)

type word [12]byte

// searchWords searches words from 8 letters. count gives the blocks of a batch, and the time that it takes.
func searchWords(t *testing.T, evals int64, count func([]word) (counts []float32, cost float64)) []Finalist[word] {
	t.Helper()
	mutate := func(random *rules.Random, parent *word) word {
		w := *parent
		w[random.Below(len(w))] = byte(random.Below(8))
		return w
	}
	fresh := func(random *rules.Random) (w word) {
		for range 50 {
			w = mutate(random, &w)
		}
		return w
	}
	var counter Counter[word] = func(_ context.Context, batches []Batch[word]) (profiles []*Profile, _ error) {
		for _, b := range batches {
			counts, cost := count(b.Cases())
			p := &Profile{Rough: cost / float64(len(b.Order)), Least: time.Duration(cost), Most: time.Duration(cost)}
			for _, n := range counts {
				p.Counts = append(p.Counts, n/float32(len(b.Order)))
				p.Total += float64(n) / float64(len(b.Order))
			}
			profiles = append(profiles, p)
		}
		return profiles, nil
	}
	s := Search[word]{
		Space: Space[word]{
			Fresh: fresh, Mutate: mutate, Vary: mutate,
			Shorten: func(_ *rules.Random, w *word) word { return *w },
			Append:  func(w *word, text []byte) []byte { return append(text, w[:]...) },
		},
		Counters: []Counter[word]{counter}, BatchSize: 32, Examples: []word{{}},
	}
	s.Ordinary, _ = counter.One(t.Context(), BatchOf(word{}))
	require.NoError(t, s.Run(t.Context(), func(done int64) bool { return done >= evals }))
	finalists, err := s.Finalists(t.Context(), 3)
	require.NoError(t, err)
	require.NotEmpty(t, finalists)
	return finalists
}

// The total leads away from the slow path, which one word in 2²⁴ reaches, and which counts for almost nothing.
func TestARarePathIsFollowedAgainstTheTotalAndKeptInThePool(t *testing.T) {
	secret := []byte{3, 1, 4, 1, 5, 2, 6, 5}
	best := searchWords(t, 60_000, func(words []word) (counts []float32, cost float64) {
		counts = make([]float32, 4)
		for _, w := range words {
			matched := 0
			for matched < len(secret) && w[matched] == secret[matched] {
				matched++
			}
			counts[0], counts[1], cost = counts[0]+1000, counts[1]+float32(matched), cost+10
			counts[2] += float32(7*(len(secret)-matched)) + float32(w[0])
			if matched == len(secret) {
				counts[3], cost = counts[3]+1, cost+1000
			}
		}
		return counts, cost
	})[0]
	require.True(t, best.IsSingle())
	assert.Equal(t, best.Members[0], best.Pool[0])
	distinct := map[word]bool{}
	for _, w := range best.Pool {
		assert.Equal(t, secret, w[:len(secret)])
		distinct[w] = true
	}
	assert.Greater(t, len(distinct), 16)
}

func TestABatchWinsWhereOnlyAMixIsSlow(t *testing.T) {
	changes := func(words []word) int {
		return len(slices.CompactFunc(slices.Clone(words), func(a, b word) bool { return a[0] == b[0] })) - 1
	}
	best := searchWords(t, 30_000, func(words []word) ([]float32, float64) {
		return []float32{float32(len(words)), 100 * float32(changes(words))}, float64(len(words) + 100*changes(words))
	})[0]
	require.Len(t, best.Order, 32)
	assert.GreaterOrEqual(t, changes(best.Cases()), 24)
}

func TestACaseThatIsSlowOnlyAloneIsTimedInAFullBatch(t *testing.T) {
	finalists := searchWords(t, 200, func(words []word) ([]float32, float64) {
		each := 100 * time.Microsecond
		if len(words) < 8 {
			each = 15 * time.Millisecond
		}
		cost := float64(each) * float64(len(words))
		return []float32{float32(cost)}, cost
	})
	for _, f := range finalists {
		assert.Len(t, f.Pool, 32)
	}
}
