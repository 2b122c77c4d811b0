// Package guided searches for the inputs on which code does the most work. It knows no game.
//
// Time is too noisy to climb on, so the search climbs on counts, as PerfFuzz does
// (Lemieux and others, 2018): it keeps every input that holds the highest count of some
// block, and so follows a rare path long before that path shows in the total. It ends
// with a few finalists, each as a pool of distinct cases, which the caller times.
package guided

import (
	"context"
	"time"

	"github.com/boardbench/boardbench/internal/rules"
)

// A Space makes the cases of a search. Its functions leave their arguments as they
// are, and may be called from several goroutines at once.
type Space[C any] struct {
	Fresh  func(*rules.Random) C
	Mutate func(*rules.Random, *C) C
	// Vary returns another case that most likely causes the same work.
	Vary func(*rules.Random, *C) C
	// Shorten returns a shorter case, for a batch.
	Shorten func(*rules.Random, *C) C
	// Append appends the text of a case, by which equal cases are told.
	Append func(*C, []byte) []byte
}

// A Profile is the work that a batch causes.
type Profile struct {
	Counts []float32 // for each block, in units that are comparable between batches; 0 past its end
	Total  float64   // their sum
	// Rough estimates the score that timing would give. It only ranks the finalists.
	Rough float64
	// Least and Most are how long the quickest and the slowest engine took for the batch.
	Least, Most time.Duration
}

// A Counter profiles batches for one goroutine. The profile of a batch that does not count is nil.
type Counter[C any] func(context.Context, []Batch[C]) ([]*Profile, error)

// One profiles one batch.
func (c Counter[C]) One(ctx context.Context, b Batch[C]) (*Profile, error) {
	profiles, err := c(ctx, []Batch[C]{b})
	if err != nil {
		return nil, err
	}
	return profiles[0], nil
}

// atOnce returns how many batches like p's to give a counter in one call, which has a cost of its own.
func (p *Profile) atOnce() int {
	const most, length = 32, 2 * time.Millisecond
	return int(max(1, min(most, length/max(1, p.Most))))
}

// An Input is a batch and its profile. Neither changes once the search holds it.
type Input[C any] struct {
	Batch[C]
	*Profile
}
