package compare

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/worker"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// A pool is a workload's cases in the judge's format.
type pool struct {
	result.Info
	workload.Tally
	subject   *Subject
	minSlice  int
	partCases int // see workload.Recipe.Part
	warnings  []string
	text      []byte
	offsets   []int // of each case in text, and of the end
	forJudge  bool  // every case is within the judge's limits
}

// count makes a pool of cases that no recipe made.
func count[C, R any](ctx context.Context, subject *Subject, g *game.Game[C, R], cases []C) (*pool, error) {
	counted, err := workload.Count(ctx, g, cases)
	if err != nil {
		return nil, err
	}
	return asText(subject, g, counted), nil
}

func asText[C, R any](subject *Subject, g *game.Game[C, R], from *workload.Pool[C]) *pool {
	p := &pool{subject: subject, Tally: from.Tally, offsets: []int{0}, forJudge: true}
	for i := range from.Cases {
		p.text = g.AppendCase(&from.Cases[i], p.text)
		p.offsets = append(p.offsets, len(p.text))
		p.forJudge = p.forJudge && g.WithinJudgeLimits(&from.Cases[i]) == nil
	}
	return p
}

// slice returns the text of count cases from first on.
func (p *pool) slice(first, count int) []byte {
	return p.text[p.offsets[first]:p.offsets[first+count]]
}

// part returns a pool of count cases from first on.
func (p *pool) part(first, count int) *pool {
	part := &pool{Info: p.Info, subject: p.subject, minSlice: count, text: p.slice(first, count)}
	for i := range count + 1 {
		part.offsets = append(part.offsets, p.offsets[first+i]-p.offsets[first])
		part.Tally = append(part.Tally, p.Moves(first, i))
	}
	return part
}

// choose returns a pool of the cases with the given indexes.
func (p *pool) choose(indexes []int) *pool {
	chosen := &pool{Info: p.Info, subject: p.subject, Tally: workload.Tally{0}, offsets: []int{0}, forJudge: p.forJudge}
	for i, index := range indexes {
		chosen.text = append(chosen.text, p.slice(index, 1)...)
		chosen.offsets = append(chosen.offsets, len(chosen.text))
		chosen.Tally = append(chosen.Tally, chosen.Tally[i]+p.Moves(index, 1))
	}
	return chosen
}

// trial returns a trial on this pool, as yet without contenders.
func (p *pool) trial(arena rounds.Arena) *rounds.Trial {
	m := &result.Measurement{
		Group: p.subject.name, Info: described(p.Info), Cases: p.Cases(), Work: p.Moves(0, p.Cases()),
		PerProcess: 1, Warnings: p.warnings,
	}
	return &rounds.Trial{Measurement: m, Arena: arena}
}

func (p *pool) sample(job job, reply worker.Reply) result.Sample {
	ops, elapsed := job.Count*job.Passes, float64(max(1, reply.Elapsed))
	moves := float64(max(1, p.Moves(job.First, job.Count))) * float64(job.Passes)
	return result.Sample{
		Ops: ops, NsPerOp: elapsed / float64(ops), NsPerUnit: elapsed / moves,
		BytesPerOp: float64(reply.Bytes) / float64(ops), AllocsPerOp: float64(reply.Allocs) / float64(ops),
	}
}

// A Disagreement is the error for a wrong result, which has been saved.
type Disagreement struct{ message string }

func (d *Disagreement) Error() string { return d.message }

// disagree saves the case on which a contender went wrong. It saves the whole
// batch too, since a fault in one SIMD lane may need its neighbours to show.
func (s *session) disagree(t *rounds.Trial, p *pool, index int, what string) error {
	one, all := filepath.Join(s.Folder.Dir, "disagreement.in"), filepath.Join(s.Folder.Dir, "disagreement-batch.in")
	message := fmt.Sprintf("%s on case %d of %s, so nothing was timed", what, index+1, t.Title())
	if err := errors.Join(fileutil.Write(one, p.slice(index, 1)), fileutil.Write(all, p.text)); err != nil {
		return fmt.Errorf("%s: %w", message, err)
	}
	return &Disagreement{fmt.Sprintf("%s. The case is in %s, and its batch in %s", message, one, all)}
}
