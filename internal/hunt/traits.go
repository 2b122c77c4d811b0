package hunt

import (
	"context"

	"github.com/boardbench/boardbench/internal/hunt/guided"
)

// traitProfiles is the guided.Counter for when no engine can be built with counters. It knows
// nothing of time, so all batches look equally slow, and the finalists are those least alike.
func (t *timedGoal[C]) traitProfiles(ctx context.Context, batches []guided.Batch[C]) ([]*guided.Profile, error) {
	profiles := make([]*guided.Profile, len(batches))
	for i, b := range batches {
		shares := make([]float32, len(b.Members))
		for _, member := range b.Order {
			shares[member] += 1 / float32(len(b.Order))
		}
		p := &guided.Profile{Rough: 1}
		for member, share := range shares {
			traits, err := t.traits(ctx, &b.Members[member])
			if err != nil {
				return nil, err
			}
			if p.Counts == nil {
				p.Counts = make([]float32, len(traits))
			}
			for trait, count := range traits {
				p.Counts[trait] += share * float32(count)
				p.Total += float64(share) * float64(count)
			}
		}
		profiles[i] = p
	}
	return profiles, nil
}
