package compare

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/measure/result"
)

// A file with more cases or moves than this is sampled. Every engine must play the whole pool
// to be checked, and the reference takes about a second for so many moves.
const (
	mostInputCases = 1 << 14
	mostInputMoves = 50_000_000
)

func (s *session) readInput(ctx context.Context, subject *Subject) (*pool, error) {
	s.Describe("reading the input and counting its moves")
	p, total, err := subject.read(ctx, &s.options, s.Note)
	if err != nil {
		return nil, err
	}
	fitting := int64(p.Cases()) * mostInputMoves / max(1, p.Moves(0, p.Cases()))
	if keep := max(fitting, 2*workload.FullLanes); keep < int64(p.Cases()) {
		p = p.thinned(int(keep))
	}
	if int64(p.Cases()) < total {
		p.warnings = []string{fmt.Sprintf("The file has %d cases. To keep to the time, a sample of %d is measured.",
			total, p.Cases())}
	}
	name := strings.ToValidUTF8(filepath.Base(s.options.Input), "\uFFFD")
	if s.options.Input == "-" {
		name = "stdin"
	}
	const sliceMoves = 25 * workload.Unlearnable // 500 full-length games
	cases, moves := p.Cases(), p.Moves(0, p.Cases())
	p.minSlice = int(min(int64(cases), 1+sliceMoves*int64(cases)/max(1, moves)))
	p.Info = result.Info{Name: name, Kind: result.Input, Why: "The cases of a file, given with --input."}

	var effects []string
	if moves < workload.Unlearnable {
		effects = append(effects, "the branch predictor learns them, which flatters engines that branch")
	}
	if cases < workload.FullLanes {
		effects = append(effects, "SIMD lanes sit idle")
	}
	if len(effects) > 0 && len(s.options.With) == 0 {
		const warning = "So few cases (%d, with %d moves) that %s. Give %d or more cases for figures that carry over."
		text := fmt.Sprintf(warning, cases, moves, strings.Join(effects, ", and "), workload.FullLanes)
		p.warnings = append(p.warnings, text)
	}
	return p, nil
}
