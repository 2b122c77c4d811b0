package timed

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/hunt"
	"github.com/boardbench/boardbench/internal/hunt/guided"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// An outcome is the winner of a timed hunt, and its times.
type outcome[C any] struct {
	guided.Finalist[C]
	score    stats.Ratio // to ordinary cases, or to the other engine of a gap
	ordinary stats.Ratio // the gap on ordinary cases
}

// A timing is the measuring core's paired samples of some pools.
type timing struct {
	*result.Measurement
	engines int
	perMove bool
}

func (h *timedHunt[C, R]) time(ctx context.Context, budget time.Duration, pools ...[]C) (timing, error) {
	m, err := h.timer.Time(ctx, budget, pools...)
	return timing{m, len(h.engines), h.isPerMove()}, err
}

func (t timing) times(pool, engine int) []float64 {
	series := t.Series[pool*t.engines+engine]
	if t.perMove {
		return series.Times()
	}
	return series.Values(func(s result.Sample) float64 { return s.NsPerOp })
}

// scores returns what the goal maximises, in each round.
func (t timing) scores(pool int) []float64 {
	scores := t.times(pool, 0)
	if t.engines == 2 {
		for round, other := range t.times(pool, 1) {
			scores[round] /= other
		}
	}
	return scores
}

// compare has the measuring core judge one list of figures against another, as if each were a series of times.
func (t timing) compare(of, to []float64) result.Comparison {
	m := *t.Measurement
	m.Series = []*result.Series{{Label: "to"}, {Label: "of", Baseline: "to"}}
	for i, figures := range [][]float64{to, of} {
		for _, figure := range figures {
			m.Series[i].Samples = append(m.Series[i].Samples, result.Sample{Ops: 1, NsPerOp: figure, NsPerUnit: figure})
		}
	}
	run := result.Run{Paired: true}
	return run.Compare(&m, m.Series[1], m.Series[0])
}

func (t timing) ratio(of, to []float64) stats.Ratio { return t.compare(of, to).Ratio }

// runOff times the finalists a few at a time, each group with the best so far. The
// winner is then timed anew, so that its score owes nothing to its win.
func (h *timedHunt[C, R]) runOff(ctx context.Context) (*outcome[C], error) {
	const finalistCount, contenders = 9, 6
	h.Bar.Describe("making pools of the finalists")
	finalists, err := h.search.Finalists(ctx, finalistCount)
	if err == nil && len(finalists) == 0 {
		err = h.NothingFound(h.search.Evals())
	}
	if err != nil {
		return nil, err
	}
	h.Bar.Describe("timing the finalists")
	found := &outcome[C]{Finalist: finalists[0]}
	for group := range slices.Chunk(finalists[1:], (contenders-1)/len(h.engines)) {
		found.Finalist, err = h.slowestOf(ctx, append([]guided.Finalist[C]{found.Finalist}, group...))
		if err != nil {
			return nil, err
		}
	}

	t, err := h.time(ctx, time.Second, h.ordinary, found.Pool)
	switch {
	case err != nil:
		return nil, err
	case h.isGap():
		found.score = t.ratio(t.times(1, 0), t.times(1, 1))
		found.ordinary = t.ratio(t.times(0, 0), t.times(0, 1))
	default:
		found.score = t.ratio(t.scores(1), t.scores(0))
	}
	return found, nil
}

func (h *timedHunt[C, R]) slowestOf(ctx context.Context, group []guided.Finalist[C]) (guided.Finalist[C], error) {
	var pools [][]C
	for _, f := range group {
		pools = append(pools, f.Pool)
	}
	t, err := h.time(ctx, time.Second/2, pools...)
	best := 0
	for i := 1; i < len(group) && err == nil; i++ {
		if t.ratio(t.scores(i), t.scores(best)).Value > 1 {
			best = i
		}
	}
	return group[best], err
}

func interval(r stats.Ratio) string {
	return fmt.Sprintf("%.0f%% interval %.2f to %.2f", 100*stats.Confidence, r.Low, r.High)
}

func (h *timedHunt[C, R]) describe(found *outcome[C]) string {
	against := "as ordinary cases of its size"
	switch {
	case h.isGap():
		against = fmt.Sprintf("as %s, against %.2f on ordinary cases", h.engines[1], found.ordinary.Value)
	case h.isPerMove():
		against = "for each move " + against
	}
	distinct := map[string]bool{}
	for i := range found.Pool {
		distinct[string(h.Game.AppendCase(&found.Pool[i], nil))] = true
	}
	return fmt.Sprintf("takes %s %.2f times as long %s (%s, on %d distinct cases; %d evaluations; confirmed by %s)",
		h.engines[0], found.score.Value, against, interval(found.score), len(distinct),
		h.search.Evals(), h.Game.ReferenceName)
}

// beats returns nil if the pool is slower, beyond doubt, than one made in the same way of what --out holds.
func (h *timedHunt[C, R]) beats(ctx context.Context, pool, held []C) error {
	isSingle := len(held) == 1 && h.batch == 0
	if !isSingle && len(held) != h.search.BatchSize {
		return hunt.LeftAlone("it holds %d cases, and a batch of this hunt has %d", len(held), h.search.BatchSize)
	}
	for i := range held {
		if err := h.Fits(&held[i]); err != nil {
			return hunt.LeftAlone("%v", err)
		}
	}
	batch := h.fitted(held...)
	if isSingle && h.isShortened(&held[0]) || !bytes.Equal(h.Text(held...), h.Text(batch.Members...)) {
		return hunt.ErrOtherTerms
	}
	heldPool, err := h.search.Pool(ctx, batch)
	if len(heldPool) == 0 {
		return cmp.Or(err, hunt.LeftAlone("%v", hunt.ErrUnfit))
	}
	t, err := h.time(ctx, time.Second, heldPool, pool)
	if err != nil {
		return err
	}
	judged := t.compare(t.scores(1), t.scores(0))
	r := judged.Ratio
	comparison := fmt.Sprintf("the new one scores %.2f times as much (%s)", r.Value, interval(r))
	// Both pools ran the same code in the same layout, so layout explains no difference between them.
	if judged.Verdict != stats.Slower && (!judged.MayBeLayout || r.Value < 1) {
		return hunt.NotBeaten("keeps its case: " + comparison)
	}
	h.Notef("%s loses its case: %s", h.Out, comparison)
	return nil
}
