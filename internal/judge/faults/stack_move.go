package faults

import (
	"cmp"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// A wall is what turns a mover round. Solvers often write one branch for blue
// and another for the edge, and get only one of them wrong.
type wall struct {
	bounce, off string // for names and for sentences
	turned      func(*StackPlay) bool
}

func forEachWall(fault func(wall) *Fault) []*Fault {
	return []*Fault{
		fault(wall{"bounce", "", (*StackPlay).Turned}),
		fault(wall{"edge-bounce", " off the edge", atEdge}),
		fault(wall{"blue-bounce", " off blue", atBlue}),
	}
}

func atEdge(p *StackPlay) bool { return p.Turned() && !p.OnBoard(p.Ahead()) }
func atBlue(p *StackPlay) bool { return p.Turned() && p.OnBoard(p.Ahead()) }

// blocked also asks whether the mover stays, since another fault may have moved it.
func blocked(p *StackPlay) bool { return p.Move.Outcome == rules.Blocked && !p.Leaves() }

func when(condition func(*StackPlay) bool, edit func(*StackPlay)) func(*StackPlay) {
	return func(p *StackPlay) {
		if condition(p) {
			edit(p)
		}
	}
}

// bounceFaults are mistakes at blue and at the edge.
func bounceFaults() []*Fault {
	onBlue := func(p *StackPlay) bool { return p.Colour(p.Move.From) == stack.Blue }
	blockedOnRed := func(p *StackPlay) bool { return blocked(p) && p.Colour(p.Move.From) == stack.Red }
	return slices.Concat(
		forEachWall(func(w wall) *Fault {
			return onPlan(w.bounce+"-ignores-red", "ignores red after a bounce"+w.off,
				when(w.turned, func(p *StackPlay) { p.Move.Reverse = false }))
		}),
		forEachWall(func(w wall) *Fault {
			return onPlan(w.bounce+"-stays", "only turns round in a bounce"+w.off+", and does not step the other way",
				when(w.turned, (*StackPlay).Stay))
		}),
		forEachWall(func(w wall) *Fault {
			return onPlan(w.bounce+"-not-saved", "does not keep the new direction after a bounce"+w.off,
				when(w.turned, func(p *StackPlay) { p.Move.Faces = p.Move.Faced }))
		}),
		forEachWall(func(w wall) *Fault {
			return onPlan(w.bounce+"-enters-blue", "steps onto blue after a bounce"+w.off, when(w.turned, enterBehind))
		}),
		[]*Fault{
			onPlan("bounce-always-reverses", "reverses the load after every bounce, even onto white",
				when((*StackPlay).Turned, func(p *StackPlay) { p.Move.Reverse = p.Leaves() })),
			onPlan("bounce-turns-sideways",
				"takes the opposite of direction d to be (d + 2) mod 4, which is a quarter turn here",
				when((*StackPlay).Turned, func(p *StackPlay) {
					p.Move.Faces = p.Move.Faced ^ 2
					p.head(p.Next(p.Move.From, p.Move.Faces))
				})),
			onPlan("edge-stops", "leaves a piece that faces the edge where it is, without turning it",
				when(atEdge, (*StackPlay).skip)),
			onPlan("negative-index", "wraps round at the top and left edges, as an index of -1 does in Python",
				when(atEdge, wrap)),
			onPlan("negative-row", "wraps round at the top edge, as an index of -1 does in Python",
				when(atEdge, when(faced(stack.Up), wrap))),
			onPlan("negative-column", "wraps round at the left edge, as an index of -1 does in Python",
				when(atEdge, when(faced(stack.Left), wrap))),
			onLanding("blocked-reverses-load", "reverses the load of a mover that is blocked on both sides",
				when(blocked, ReverseInPlace)),
			onLanding("blocked-on-red-reverses",
				"reverses the load of a mover that is blocked on both sides while it stands on red",
				when(blockedOnRed, ReverseInPlace)),
			onPlan("stuck-on-blue", "never moves a piece that starts on blue", when(onBlue, (*StackPlay).skip)),
			onRead("start-cells-white", "loses the colour of the cells on which pieces start", func(p *StackPlay) {
				for _, piece := range p.Case.Pieces {
					p.Case.Cells[int(piece.Row)*p.Case.Size+int(piece.Col)] = stack.White
				}
			}),
		})
}

func faced(d stack.Direction) func(*StackPlay) bool {
	return func(p *StackPlay) bool { return p.Move.Faced == d }
}

func enterBehind(p *StackPlay) {
	if p.OnBoard(p.Behind()) {
		p.Move.To, p.Move.Outcome = p.Behind(), rules.Bounced
	}
}

func wrap(p *StackPlay) {
	row, col := p.RowCol(p.Ahead())
	far := p.At((row+p.Size())%p.Size(), (col+p.Size())%p.Size())
	if min(row, col) < 0 && p.Colour(far) != stack.Blue {
		p.Move.Outcome, p.Move.Faces = rules.Stepped, p.Move.Faced
		p.head(far)
	}
}

func (p *StackPlay) reverseFrom(cell rules.Cell, level int) {
	pile := p.Pile(cell)
	slices.Reverse(pile[level:])
	p.SetPile(cell, pile)
}

// ReverseInPlace reverses a mover that has stayed, and all that is above it.
func ReverseInPlace(p *StackPlay) {
	if !p.Leaves() {
		p.reverseFrom(p.Cell(p.Move.Mover), p.Level(p.Move.Mover))
	}
}

// Beneath is the reordering, for Restack, that puts the load at the bottom.
func Beneath(pile []int32, under int) {
	slices.Reverse(pile[:under])
	slices.Reverse(pile[under:])
	slices.Reverse(pile)
}

// pileFaults are mistakes in the order of a stack.
func pileFaults() []*Fault {
	restacks := func(name, does string, condition func(*StackPlay) bool, reorder func([]int32, int)) *Fault {
		return onLanding(name, does, when(condition, func(p *StackPlay) { p.Restack(reorder) }))
	}
	reverses := func(name, does string, condition func(*StackPlay) bool) *Fault {
		return onPlan(name, does, func(p *StackPlay) { p.Move.Reverse = p.Leaves() && condition(p) })
	}
	red, white := landsOn(stack.Red), landsOn(stack.White)
	return []*Fault{
		reverses("red-ignored", "does not reverse the load on red", func(*StackPlay) bool { return false }),
		restacks("red-reverses-all",
			"reverses the whole stack on a red cell after adding the load, the pieces already there included",
			red, func(pile []int32, under int) { slices.Reverse(pile[under:]); slices.Reverse(pile) }),
		restacks("red-reverses-both",
			"reverses the pieces already on a red cell too, and puts the reversed load on top",
			red, func(pile []int32, under int) { slices.Reverse(pile[:under]) }),
		restacks("red-reverses-residents", "reverses the pieces already on a red cell instead of the load",
			red, func(pile []int32, under int) { slices.Reverse(pile[:under]); slices.Reverse(pile[under:]) }),
		restacks("red-keeps-mover-lowest", "reverses only the carried pieces on red, and keeps the mover beneath them",
			red, func(pile []int32, under int) { slices.Reverse(pile[under:]); slices.Reverse(pile[under+1:]) }),
		restacks("red-lifts-mover-only", "puts the mover on top on red, but keeps the order of the carried pieces",
			red, func(pile []int32, under int) { slices.Reverse(pile[under : len(pile)-1]) }),
		restacks("load-beneath", "adds the load at the bottom of a stack", (*StackPlay).Leaves, Beneath),
		restacks("load-beneath-on-white", "adds the load at the bottom of the stack on a white cell", white, Beneath),
		restacks("load-beneath-on-red", "adds the reversed load at the bottom of the stack on a red cell",
			red, Beneath),
		reverses("white-reverses", "reverses the load on white as well as on red", (*StackPlay).Leaves),
		reverses("red-and-white-swapped", "reverses the load on white and not on red", white),
		reverses("reverses-leaving-red", "reverses the load by the colour of the cell that it leaves",
			func(p *StackPlay) bool { return p.Colour(p.Move.From) == stack.Red }),
		reverses("red-only-if-empty", "reverses the load on red only if the cell is empty",
			func(p *StackPlay) bool { return red(p) && p.Height(p.Move.To) == 0 }),
		reverses("red-only-if-occupied", "reverses the load on red only if there are pieces there already",
			func(p *StackPlay) bool { return red(p) && p.Height(p.Move.To) > 0 }),
	}
}

// TurnRiders reverses the direction of every piece that the mover carries.
func TurnRiders(p *StackPlay) {
	for _, i := range p.Riders() {
		p.Face(i, p.Facing(i).Reverse())
	}
}

func turnLoad(p *StackPlay) {
	TurnRiders(p)
	p.Face(p.Move.Mover, p.Move.Faces.Reverse())
}

// AlignRiders gives the mover's direction to every piece that it carries.
func AlignRiders(p *StackPlay) {
	for _, i := range p.Riders() {
		p.Face(i, p.Move.Faces)
	}
}

// MoverAlone is the choice, for Haul, that leaves the load behind.
func MoverAlone(pile []int32, level int) []int32 { return pile[level : level+1] }

func sortByCell(p *StackPlay) {
	slices.SortFunc(p.Order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(p.Cell(a), p.Cell(b)), cmp.Compare(p.Level(a), p.Level(b)))
	})
}

// carryFaults are mistakes in who moves, and in what happens to those who ride.
func carryFaults() []*Fault {
	alone := func(p *StackPlay) { p.Haul(MoverAlone) }
	return slices.Concat(
		forEachWall(func(w wall) *Fault {
			return onLanding(w.bounce+"-turns-riders",
				"turns the carried pieces along with the mover in a bounce"+w.off,
				when(w.turned, TurnRiders))
		}),
		[]*Fault{
			onLanding("bounce-aligns-riders", "gives the carried pieces the mover's new direction in a bounce",
				when((*StackPlay).Turned, AlignRiders)),
			onLanding("move-aligns-riders", "gives the carried pieces the mover's direction on every move",
				when((*StackPlay).Leaves, AlignRiders)),
			onLanding("red-turns-load", "reverses the directions of the load on red, as well as its order",
				when(landsOn(stack.Red), turnLoad)),
			onPlan("carries-nothing", "moves a piece without the pieces above it", alone),
			onPlan("bounce-carries-nothing", "leaves the pieces above the mover behind after a bounce",
				when((*StackPlay).Turned, alone)),
			onPlan("carries-one", "carries only the piece directly above the mover", func(p *StackPlay) {
				p.Haul(func(pile []int32, level int) []int32 { return pile[level:min(level+2, len(pile))] })
			}),
			onTurn("last-piece-first", "moves the pieces from the last to the first",
				func(p *StackPlay) { slices.SortFunc(p.Order, func(a, b int32) int { return cmp.Compare(b, a) }) }),
			onTurn("board-order", "moves the pieces in the order of their cells, not of their numbers", sortByCell),
			onPlan("last-piece-idle", "never gives the last piece its go",
				when(func(p *StackPlay) bool { return int(p.Move.Mover) == len(p.Order)-1 }, (*StackPlay).skip)),
			large(onPlan("tenth-piece-idle", "has room for nine pieces, and never moves the tenth",
				when(func(p *StackPlay) bool { return p.Move.Mover == 9 }, (*StackPlay).skip))),
		})
}

// clearingFaults empty the mover's whole cell. The pieces that stood beneath it
// are then in no pile, though each still knows its cell. The variants are what
// solutions do when they look for such a piece there and do not find it.
func clearingFaults() []*Fault {
	const clears = "clears the mover's whole cell, and so loses the pieces beneath it"
	clearing := func(name, does string, edits StackEdits) *Fault {
		edits.Go = putBackMover
		return &Fault{Name: name, Does: clears + does, Stack: edits}
	}
	wholeCell := func(p *StackPlay) { p.Haul(WholePile) }
	return []*Fault{
		clearing("clears-cell", ", which never move again",
			StackEdits{Planned: when(moverIsLost, (*StackPlay).skip), Landed: clearCell}),
		clearing("clears-cell-again", ", each of which clears that cell again at its go",
			StackEdits{Landed: clearCell}),
		clearing("clears-cell-moves-others", ", each of which then moves whatever is on that cell",
			StackEdits{Planned: when(moverIsLost, wholeCell), Landed: clearCell}),
		clearing("clears-cell-for-a-while", " until they next move",
			StackEdits{Landed: func(p *StackPlay) {
				if p.Leaves() && p.Cell(p.Move.Mover) == p.Move.To { // another fault may have lost it again
					p.lostAt[p.Move.Mover] = 0
				}
				clearCell(p)
			}}),
	}
}

func moverIsLost(p *StackPlay) bool { return p.lostAt[p.Move.Mover] != 0 }

// lostPile is where the lost pieces are kept between their goes: beside the board.
func (p *StackPlay) lostPile() rules.Cell { return p.At(0, -1) }

// putBackMover stands a lost piece on its cell for the length of its go, so that the rules can plan it.
func putBackMover(p *StackPlay) {
	mover := p.NextMover()
	if p.lostAt[mover] != 0 {
		p.lift(mover, p.lostAt[mover])
	}
}

func clearCell(p *StackPlay) {
	if moverIsLost(p) {
		p.lift(p.Move.Mover, p.lostPile())
		p.Ends = p.Ends && p.isTall(p.Move.To)
	}
	for p.Leaves() && p.Height(p.Move.From) > 0 {
		piece := p.Pile(p.Move.From)[0]
		p.lostAt[piece] = p.Move.From
		p.lift(piece, p.lostPile())
	}
}

// lift takes one piece out of its pile, and puts it on top of another.
func (p *StackPlay) lift(piece int32, to rules.Cell) {
	from, level := p.Cell(piece), p.Level(piece)
	p.SetPile(from, slices.Delete(p.Pile(from), level, level+1))
	p.SetPile(to, append(p.Pile(to), piece))
}
