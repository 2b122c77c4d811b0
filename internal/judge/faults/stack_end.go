package faults

import (
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

func onRead(name, does string, edit func(*StackPlay)) *Fault {
	return &Fault{Name: name, Does: does, Stack: StackEdits{Read: edit}}
}

func onTurn(name, does string, edit func(*StackPlay)) *Fault {
	return &Fault{Name: name, Does: does, Stack: StackEdits{Turn: edit}}
}

func onPlan(name, does string, edit func(*StackPlay)) *Fault {
	return &Fault{Name: name, Does: does, Stack: StackEdits{Planned: edit}}
}

func onLanding(name, does string, edit func(*StackPlay)) *Fault {
	return &Fault{Name: name, Does: does, Stack: StackEdits{Landed: edit}}
}

func large(f *Fault) *Fault {
	f.Large = true
	return f
}

// limitFaults are mistakes in counting turns.
func limitFaults() []*Fault {
	plays := func(name, does string, turns int64) *Fault {
		return large(onRead(name, does, func(p *StackPlay) { p.Case.Turns += turns - stack.JudgeTurns }))
	}
	prints := func(name, does string, shift, noStack int64) *Fault {
		return &Fault{Name: name, Does: does, Stack: StackEdits{Print: func(turn int64) int64 {
			if turn == stack.NoStack {
				return noStack
			}
			return turn + shift
		}}}
	}
	return []*Fault{
		plays("limit-999", "prints -1 for a game that ends on turn 1000, which still counts", 999),
		plays("limit-1001", "plays one turn too many, and prints 1001 where the answer is -1", 1001),
		plays("limit-998", "stops two turns early, and prints -1 for a game that ends on turn 999 or 1000", 998),
		plays("limit-100", "gives up after about 100 turns instead of 1000", 100),
		plays("limit-10000", "plays on long after turn 1000, and prints a later turn where the answer is -1", 10000),
		prints("turns-from-0", "counts turns from 0", -1, stack.NoStack),
		prints("turns-from-2", "prints the turn after the one on which the stack forms", 1, stack.NoStack),
		prints("no-stack-0", "prints 0 instead of -1 when no stack forms", 0, 0),
		prints("no-stack-1000", "prints 1000 instead of -1 when no stack forms", 0, 1000),
		prints("no-stack-1001", "prints 1001 instead of -1 when no stack forms", 0, 1001),
	}
}

// endFaults are mistakes in seeing that the game is over.
func endFaults() []*Fault {
	untested := func(name, does string, when func(*StackPlay) bool) *Fault {
		return onLanding(name, does, func(p *StackPlay) { p.Ends = p.Ends && !when(p) })
	}
	return slices.Concat(
		forEachWall(func(w wall) *Fault {
			return untested("no-end-after-"+w.bounce, "does not test for the end after a bounce"+w.off, w.turned)
		}),
		[]*Fault{
			untested("no-end-on-red", "does not test for the end after a move onto red", landsOn(stack.Red)),
			untested("no-end-on-white", "does not test for the end after a move onto white", landsOn(stack.White)),
			untested("end-only-after-bounce", "tests for the end only after a bounce",
				func(p *StackPlay) bool { return !p.Turned() }),
			onRead("exactly-four", "ends the game only on exactly four pieces, not on five or six",
				func(p *StackPlay) { p.unseen |= ^1 }),
			onRead("no-end-on-five", "ends the game on a stack of four or six, but not on one of five",
				func(p *StackPlay) { p.unseen |= 1 << 1 }),
			large(onRead("no-end-on-six", "ends the game on a stack of four or five, but not on one of six",
				func(p *StackPlay) { p.unseen |= 1 << 2 })),
			onRead("ends-at-five", "needs more than four pieces on a cell to end the game",
				func(p *StackPlay) { p.Case.Stack++ }),
			onRead("ends-at-three", "ends the game on three pieces",
				func(p *StackPlay) { p.Case.Stack = max(p.Case.Stack-1, stack.MinStack) }),
			onRead("ends-at-all-pieces", "ends the game only when all the pieces are on one cell",
				func(p *StackPlay) { p.Case.Stack = len(p.Case.Pieces) }),
			onLanding("end-counts-load",
				"tests the size of the moving load for the end, not the stack that it lands in",
				func(p *StackPlay) { p.Ends = len(p.Load) >= p.Case.Stack }),
		})
}

func landsOn(colour stack.Colour) func(*StackPlay) bool {
	return func(p *StackPlay) bool { return p.Leaves() && p.Colour(p.Move.To) == colour }
}

// bottomMovesFaults can change an answer in newgame only.
func bottomMovesFaults() []*Fault {
	// only gives the go to one piece of each pile, which then moves it whole.
	only := func(leads func(p *StackPlay, pile []int32) bool) StackEdits {
		return StackEdits{
			Read: func(p *StackPlay) { p.Rule = stack.AnyMoves },
			Planned: func(p *StackPlay) {
				if leads(p, p.Pile(p.Move.From)) {
					p.Haul(WholePile)
				} else {
					p.skip()
				}
			},
		}
	}
	staleBottom := only(func(p *StackPlay, _ []int32) bool { return !p.marked[p.Move.Mover] })
	staleBottom.Landed = func(p *StackPlay) {
		if p.Leaves() && p.Height(p.Move.To) > len(p.Load) {
			p.marked[p.Move.Mover] = true
		}
	}
	return []*Fault{
		onRead(OtherGame, "lets every piece move, not only the bottom one: that is the rule of newgame2 (17837)",
			func(p *StackPlay) { p.Rule = stack.AnyMoves }),
		onPlan("buried-piece-turns", "turns a piece that faces blue or the edge even when it is not at the bottom",
			func(p *StackPlay) {
				if p.Move.Outcome == rules.Buried && p.Colour(p.Ahead()) == stack.Blue {
					p.Move.Faces = p.Move.Faced.Reverse()
				}
			}),
		{Name: "top-piece-moves", Does: "lets the top piece of a stack move it, not the bottom one",
			Stack: only(func(p *StackPlay, pile []int32) bool { return pile[len(pile)-1] == p.Move.Mover })},
		{Name: "lowest-number-moves", Does: "lets the piece with the lowest number move a stack, not the bottom one",
			Stack: only(func(p *StackPlay, pile []int32) bool { return slices.Min(pile) == p.Move.Mover })},
		{Name: "stale-bottom", Stack: staleBottom,
			Does: "forgets that red puts another piece at the bottom, and goes on moving the old one"},
		{Name: "bottom-at-turn-start", Does: "moves only the pieces that were at the bottom when the turn began",
			Stack: StackEdits{
				Turn: func(p *StackPlay) {
					for i := range p.marked {
						p.marked[i] = p.Level(int32(i)) > 0
					}
				},
				Planned: skipIfMarked,
			}},
	}
}

func skipIfMarked(p *StackPlay) {
	if p.marked[p.Move.Mover] {
		p.skip()
	}
}

// WholePile is the choice, for Haul, that takes the pieces beneath too.
func WholePile(pile []int32, _ int) []int32 { return pile }

// anyMovesFaults can change an answer in newgame2 only. In newgame a stack never
// splits, and a piece that is blocked on both sides never leaves its cell.
func anyMovesFaults() []*Fault {
	const twice = "reverses direction a second time when blocked on both sides"
	turnBack := when(blocked, func(p *StackPlay) { p.Move.Faces = p.Move.Faced })
	hauls := func(name, does string, choose func([]int32, int) []int32) *Fault {
		return onPlan(name, does, func(p *StackPlay) { p.Haul(choose) })
	}
	return append([]*Fault{
		onRead(OtherGame, "lets only the bottom piece of a stack move: that is the rule of newgame (17780)",
			func(p *StackPlay) { p.Rule = stack.BottomMoves }),
		onPlan("turns-twice", twice, turnBack),
		onPlan("turns-twice-edge-ahead", twice+", if the edge is ahead", when(atEdge, turnBack)),
		onPlan("turns-twice-blue-ahead", twice+", if blue is ahead", when(atBlue, turnBack)),
		onLanding("end-of-turn", "tests for a stack of four only at the end of a turn, when it may have split again",
			func(p *StackPlay) {
				inTallStack := func(i int32) bool { return p.isTall(p.Cell(i)) }
				p.Ends = p.TurnIsOver() && slices.ContainsFunc(p.Order, inTallStack)
			}),
		onLanding("blocked-turns-riders", "turns the pieces above a mover that is blocked on both sides",
			when(blocked, TurnRiders)),
		hauls("carries-whole-stack", "moves the whole stack, even the pieces below the mover", WholePile),
		hauls("carries-those-below", "carries the pieces below the mover, not those above it",
			func(pile []int32, level int) []int32 { return pile[:level+1] }),
		onLanding("rest-reversed", "reverses the pieces that the mover leaves behind",
			when((*StackPlay).Leaves, func(p *StackPlay) { p.reverseFrom(p.Move.From, 0) })),
		{Name: "riders-lose-go", Does: "skips the go of a piece that has been carried in this turn", Stack: StackEdits{
			Turn:    func(p *StackPlay) { clear(p.marked) },
			Planned: skipIfMarked,
			Landed: func(p *StackPlay) {
				for _, i := range p.Load {
					p.marked[i] = true
				}
			},
		}},
	}, clearingFaults()...)
}
