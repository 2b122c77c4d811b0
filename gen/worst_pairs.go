package gen

import "github.com/boardbench/boardbench/engines/king"

// worstPairs returns the worst known input of the king's engine pairs.
func worstPairs() Family[king.Case] {
	return Family[king.Case]{
		Name: "worst-pairs",
		About: "Cases of 4 to 7 moves from anywhere on the board: too short to cut into chunks, " +
			"so each load waits for the one before, from a part of the table that the first cache does not hold",
		Shape: Shape{Moves: 7},
		Fill:  shortened(randomMoves().Fill, func(moves, _, draw int) int { return moves - draw%(moves/2+1) }),
	}
}
