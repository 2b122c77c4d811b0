package catalog

import (
	"context"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/avx2"
	"github.com/boardbench/boardbench/engines/king/bitboard"
	"github.com/boardbench/boardbench/engines/king/table"
)

type kingEngine = engines.Engine[king.Case, king.Result]

const (
	// fewestKingLanes is how many cases repay a vector's step.
	fewestKingLanes = 6
	// longKingCase is how many moves repay cutting a case into chunks, or filling the table.
	longKingCase = 1 << 14
)

// kingAuto gives many cases, or a long one, to avx2, or to table where there is
// no AVX2. The rest go to bitboard, which needs no preparing.
type kingAuto struct {
	bulk, single kingEngine
}

func kingAutoSpec() engines.Spec[king.Case, king.Result] {
	return autoSpec(func() kingEngine {
		a := &kingAuto{bulk: newIfUsable(avx2.Spec()), single: bitboard.Spec().New()}
		if a.bulk == nil {
			a.bulk = table.Spec().New()
		}
		return a
	})
}

func (*kingAuto) Accept(*king.Case) error { return nil }

func (a *kingAuto) Run(ctx context.Context, cases []king.Case, out []king.Result) error {
	if len(cases) >= fewestKingLanes {
		return a.bulk.Run(ctx, cases, out)
	}
	for i := range cases {
		engine := a.single
		if len(cases[i].Moves) >= longKingCase {
			engine = a.bulk
		}
		if err := engine.Run(ctx, cases[i:i+1], out[i:i+1]); err != nil {
			return err
		}
	}
	return nil
}
