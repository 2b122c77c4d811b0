package gen

import (
	"context"

	"github.com/boardbench/boardbench/engines/king"
)

// worstMoves returns each engine's worst known input.
func worstMoves() []Family[king.Case] {
	const brief, middling, long = 12, 1 << 12, 1 << 19
	besideEdgeStone := func(p position) bool { return onEdge(p.stone) && !inCorner(p.stone) && p.apart() == 1 }
	alongEdge := walksWithin(besideEdgeStone, isBlocked)
	anywhere := walksWithin(func(p position) bool { return !onEdge(p.stone) }, isPush)
	inOpen := walksWithin(func(p position) bool { return inCentre(p.king) && inCorner(p.stone) }, isPush)

	return []Family[king.Case]{
		{"worst-grid", "The king jostles the stone along an edge: steps, pushes and both kinds of blocked move " +
			"come at random, and each is a branch", Shape{Moves: middling}, alongEdge},
		{"worst-bitboard", "Cases of 6 to 12 moves. No move costs it more than another, " +
			"so the worst is to start and stop often, at unpredictable times", Shape{Moves: brief},
			shortened(randomMoves().Fill, func(moves, _, draw int) int { return moves - draw%(moves/2+1) })},
		{"worst-table", "One case in four is long, so none are played side by side, " +
			"and king and stone roam more of the table than the first cache holds", Shape{Moves: 16 * middling},
			shortened(anywhere, func(moves, index, _ int) int { return moves >> (8 * min(index%4, 1)) })},
		{"worst-avx2", "Long cases in which the king touches neither edge nor stone: " +
			"nothing brings a wrong guess back to the truth, so chunks are played twice", Shape{Moves: long}, inOpen},
		{"worst-auto", "As worst-avx2: auto sees only that the case is long, and hands it to avx2",
			Shape{Moves: long}, inOpen},
	}
}

func inCorner(s king.Square) bool { return s.Col()%7 == 0 && s.Row()%7 == 0 }

func inCentre(s king.Square) bool { return min(s.Col(), s.Row()) >= 2 && max(s.Col(), s.Row()) <= 5 }

// shortened cuts each case to a length that may depend on its index and on a random draw.
func shortened(whole fill[king.Case], length func(moves, index, draw int) int) fill[king.Case] {
	return func(ctx context.Context, shape Shape, seed uint64, first int, cases []king.Case) error {
		if err := checkMoves(shape); err != nil {
			return err
		}
		for i := range cases {
			random := caseSource(^seed, first+i)
			cut := Shape{Moves: length(shape.Moves, first+i, random.Below(king.MaxMoves))}
			if err := whole(ctx, cut, seed, first+i, cases[i:i+1]); err != nil {
				return err
			}
		}
		return nil
	}
}
