package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/measure/result"
)

const (
	// mostInputCases is the most cases of a file that are read. Of a larger file, a random sample is.
	mostInputCases = 1 << 18
	// A file with more cases or moves than these is thinned, if a part of it can stand for the whole.
	// Every engine plays the whole pool in every round, and the reference takes a fifth of a second for so many moves.
	enoughCases, enoughMoves = 1 << 14, 10_000_000
)

// readInput makes a pool of the cases of --input. A sample is the whole pool, so
// that the ranking is by total time even if a few cases hold most of the work.
func (s *session) readInput(ctx context.Context, subject *Subject) (*pool, error) {
	s.Describe("reading the input and counting its moves")
	p, total, err := subject.read(ctx, &s.options, s.Note)
	if err != nil {
		return nil, err
	}
	read := p.Cases()
	fitting := int(min(enoughCases, int64(read)*enoughMoves/max(1, p.Moves(0, read))))
	p = p.thinned(max(fitting, 2*workload.FullLanes))
	switch {
	case int64(read) < total:
		const text = "The file has %d cases. Only %d, drawn at random, were weighed, so a rare heavy case may be missing. " +
			"A sample of %d is measured."
		p.warnings = []string{fmt.Sprintf(text, total, read, p.Cases())}
	case p.Cases() < read:
		const text = "The file has %d cases. To keep to the time, a sample of %d with the same mix of work is measured."
		p.warnings = []string{fmt.Sprintf(text, total, p.Cases())}
	}
	name := strings.ToValidUTF8(filepath.Base(s.options.Input), "\uFFFD")
	if s.options.Input == "-" {
		name = "stdin"
	}
	p.minSlice = p.Cases()
	p.Info = result.Info{Name: name, Kind: result.Input, Why: "The cases of a file, given with --input."}

	if len(s.options.With) > 0 {
		return p, nil
	}
	if moves := p.Moves(0, p.Cases()); moves < workload.Unlearnable {
		const text = "The file has so few moves (%d) that the branch predictor learns them, " +
			"which flatters engines that branch. Give %d or more for figures that carry over."
		p.warnings = append(p.warnings, fmt.Sprintf(text, moves, workload.Unlearnable))
	}
	if p.Cases() < workload.FullLanes {
		const text = "The file has so few cases (%d) that SIMD lanes sit idle. Give %d or more for figures that carry over."
		p.warnings = append(p.warnings, fmt.Sprintf(text, p.Cases(), workload.FullLanes))
	}
	return p, nil
}

// thinned returns at least count of the cases, in their order, and as many more as it takes for a case to have the
// same moves and the same length of text as in the whole pool, on average. A few heavy cases can force it to keep all.
func (p *pool) thinned(count int) *pool {
	const tolerance = 0.02
	byWork := make([]int, p.Cases())
	for i := range byWork {
		byWork[i] = i
	}
	slices.SortStableFunc(byWork, func(a, b int) int {
		return cmp.Or(cmp.Compare(p.Moves(a, 1), p.Moves(b, 1)), len(p.slice(a, 1))-len(p.slice(b, 1)))
	})
	for ; count < p.Cases(); count += count/4 + 1 {
		chosen := make([]int, count)
		for i := range chosen {
			chosen[i] = byWork[(2*i+1)*p.Cases()/(2*count)]
		}
		slices.Sort(chosen)
		thin := p.choose(chosen)
		isAlike := func(part, whole int64) bool {
			return math.Abs(float64(part)*float64(p.Cases())/float64(count)-float64(whole)) <= tolerance*float64(whole)
		}
		if isAlike(thin.Moves(0, count), p.Moves(0, p.Cases())) && isAlike(int64(len(thin.text)), int64(len(p.text))) {
			return thin
		}
	}
	return p
}
