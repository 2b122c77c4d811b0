package islands

import "github.com/boardbench/boardbench/engines/stack"

const (
	// Laps are looked for after each window of turns. Most of them come early, so the first two windows are short.
	firstWindow, window = 16, 48
	// windowsInEpoch is how many windows are also searched as one, for longer laps. They must fit in the history.
	windowsInEpoch = 4

	// A game is given up if pieces are still in play after patience turns, and its limit is past hopeless.
	patience, hopeless = 1 << 13, 1 << 16
)

// A game is one case in play.
type game struct {
	pieces [slots]piece // of those in play; element 0 stays zero
	cells  [cells]occupant
	table

	turn   int // the one being played, or else the last that is over
	goal   int
	all    set
	inPlay set
	order  list // of those in play

	// history is a ring of turns. Only pieces in play write to it, so an island's lap stays there.
	history [256][slots]record
	// recordedFrom is the turn from which a piece's history is whole.
	recordedFrom [slots]int
	// met is whom each piece has carried or landed on in this window, and metInEpoch the same for earlier ones.
	met, metInEpoch [slots]set
	islands         [slots]island // by their first pieces
}

// A piece is a state, and above it the cell and direction after the next go. So one load gives the
// addresses of all of a move's stores. Where stores may not be bypassed, no later load starts until they are known.
type piece uint32

func (p piece) now() state  { return state(p) }
func (p piece) next() state { return state(p >> 16) }

// nextTwice returns the next state in both halves.
func (p piece) nextTwice() piece { return p>>16 | p&^0xffff }

// An occupant is the top piece of a cell, or slots times the first piece of the island that has reserved it.
// It is never both.
type occupant uint8

// A record is a piece's state at the end of a turn, and above it the state right after its own go.
type record uint32

func recordOf(moved state) record { return record(moved) | record(moved)<<16 }

func (r record) state() state   { return state(r) }
func (r record) landing() uint8 { return uint8(r >> 16) }

func (g *game) load(c *stack.Case) {
	g.table.load(c)
	clear(g.cells[:])
	g.met, g.metInEpoch, g.recordedFrom = [slots]set{}, [slots]set{}, [slots]int{}
	g.turn, g.goal, g.all = 0, c.Stack, 2<<len(c.Pieces)-2
	g.inPlay, g.order = g.all, 0xfedcba987654321&(1<<(4*len(c.Pieces))-1)
	for i, p := range c.Pieces {
		id, s := uint(i+1)%slots, state((p.Row+1)*stride+p.Col+1)|state(p.Dir)<<dirShift
		g.pieces[id], g.history[0][id], g.cells[s.cell()] = g.pieceIn(s), record(s), occupant(id)
	}
}

// play stores the result of c, or returns false if it gives the game up.
func (g *game) play(c *stack.Case, out *stack.Result) (finished bool) {
	g.load(c)
	epochStart := 0
	for windows := 1; g.inPlay != 0; windows++ {
		start, length := g.turn, window
		if windows <= 2 {
			length = firstWindow
		}
		ender := g.playUntil(int(min(int64(start+length), c.Turns)))
		if ender != 0 {
			for g.inPlay != g.all {
				g.resume((g.all &^ g.inPlay).first(), ender)
			}
			g.report(int64(g.turn), c, out)
			return true
		}
		if int64(g.turn) == c.Turns {
			break
		}
		if g.turn > patience && c.Turns > hopeless {
			return false
		}

		g.findIslands(g.order, &g.met, start)
		for i, met := range &g.met {
			g.met[i], g.metInEpoch[i] = 0, g.metInEpoch[i]|met
		}
		if windows%windowsInEpoch == 0 {
			g.findIslands(g.all.list(), &g.metInEpoch, epochStart)
			g.metInEpoch, epochStart = [slots]set{}, g.turn
		}
	}
	g.report(stack.NoStack, c, out)
	return true
}

// report stores the answer and the position. Islands are shown as they stand after the last turn.
func (g *game) report(answer int64, c *stack.Case, out *stack.Result) {
	for resting := g.all &^ g.inPlay; resting != 0; {
		s := &g.islands[resting.first()]
		resting &^= s.pieces
		final := &g.history[s.likeTurn(c.Turns)]
		for l := s.order; l != 0; l = l.rest() {
			g.pieces[l.first()] = piece(final[l.first()].state())
		}
	}
	out.Reset(answer, len(c.Pieces))
	for i := range out.Pieces {
		s := g.pieces[uint(i+1)%slots].now()
		row, col, dir := s.cell()/stride-1, s.cell()%stride-1, s&dirBits>>dirShift
		p := stack.Piece{Row: uint16(row), Col: uint16(col), Dir: stack.Direction(dir)}
		out.Pieces[i] = stack.Placed{Piece: p, Level: int32(g.height(s.beneath()))}
	}
}

// height counts a piece, if there is one, and those beneath it.
func (g *game) height(top uint) (height int) {
	for ; top != 0; top = g.pieces[top%slots].now().beneath() {
		height++
	}
	return height
}
