package faults

import (
	"slices"
	"strings"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/rules"
)

// KingEdits are the points at which a fault can step into the king game. Any may be nil.
type KingEdits struct {
	Read  func(p *KingPlay)           // may change p.Now, p.Moves and p.Steps
	Moved func(p *KingPlay)           // after every move; may change p.Now
	Print func(now rules.King) string // words the answer
}

// A KingPlay is a king game that is played one move at a time.
type KingPlay struct {
	Now   rules.King
	Moves []king.Move    // those to come; read-only
	Steps [8]rules.Point // what each move means

	// The latest move.
	Turn    int
	Move    king.Move
	Before  rules.King
	Outcome rules.KingOutcome // as the rules have it

	faults []*Fault
}

// Start sets up the valid case c for a solution that has the given faults.
func (p *KingPlay) Start(c *king.Case, faults ...*Fault) {
	*p = KingPlay{Now: rules.KingAtStart(c), Moves: c.Moves, faults: faults}
	for m := range p.Steps {
		p.Steps[m] = rules.StepOf(king.Move(m))
	}
	for _, f := range faults {
		if f.King.Read != nil {
			f.King.Read(p)
		}
	}
}

// PlayMove makes the next move, or returns false if there is none.
func (p *KingPlay) PlayMove() bool {
	if len(p.Moves) == 0 {
		return false
	}
	p.Turn, p.Move, p.Moves, p.Before = p.Turn+1, p.Moves[0], p.Moves[1:], p.Now
	p.Now, p.Outcome = p.Before.Plan(p.Step())
	for _, f := range p.faults {
		if f.King.Moved != nil {
			f.King.Moved(p)
		}
	}
	return true
}

// Step returns what the latest move means.
func (p *KingPlay) Step() rules.Point { return p.Steps[p.Move] }

// Unbounded returns what the latest move would do on a board without edges.
func (p *KingPlay) Unbounded() rules.King { return p.Before.Unbounded(p.Step()) }

// Answer returns what the solution prints, with a space between the squares.
func (p *KingPlay) Answer() string {
	for _, f := range p.faults {
		if f.King.Print != nil {
			return f.King.Print(p.Now)
		}
	}
	return squares(p.Now.King, p.Now.Stone)
}

func squares(first, second rules.Point) string { return first.String() + " " + second.String() }

// onMove is a fault that steps in after moves with the given outcomes, or after all.
func onMove(name, does string, edit func(*KingPlay), outcomes ...rules.KingOutcome) *Fault {
	return &Fault{Name: name, Does: does, King: KingEdits{Moved: func(p *KingPlay) {
		if len(outcomes) == 0 || slices.Contains(outcomes, p.Outcome) {
			edit(p)
		}
	}}}
}

// Clamp returns the square that is nearest to a point.
func Clamp(p rules.Point) rules.Point {
	return rules.Point{Col: min(max(p.Col, 0), 7), Row: min(max(p.Row, 0), 7)}
}

// pushFaults are mistakes about the stone.
func pushFaults() []*Fault {
	shoved := func(p *KingPlay) rules.Point { return p.Before.Stone.Plus(p.Step()) }
	shoveOrSkip := func(p *KingPlay) {
		p.Now.Stone = shoved(p)
		if !p.Now.Stone.OnBoard() {
			p.Now = p.Before
		}
	}
	walkOver := func(p *KingPlay) { p.Now = rules.King{King: p.Before.Stone, Stone: p.Before.Stone} }
	return []*Fault{
		onMove("stone-always-moves",
			"moves the stone on every move, and skips the move if either would leave the board",
			shoveOrSkip, rules.Walked),
		onMove("stone-follows", "moves the stone on every move of the king, wherever the stone has room",
			func(p *KingPlay) {
				if shoved(p).OnBoard() {
					p.Now.Stone = shoved(p)
				}
			}, rules.Walked),
		onMove("king-not-restored", "leaves the king moved after a push that is blocked", walkOver, rules.StoneBlocked),
		onMove("distant-stone-blocks",
			"skips a move that would take the stone off the board, even when the king does not touch it",
			func(p *KingPlay) {
				if !shoved(p).OnBoard() {
					p.Now = p.Before
				}
			}, rules.Walked),
		onMove("never-pushes", "lets the king stand on the stone without pushing it",
			walkOver, rules.Pushed, rules.StoneBlocked),
		onMove("stone-is-a-wall", "skips every move onto the stone",
			func(p *KingPlay) { p.Now = p.Before }, rules.Pushed),
		onMove("king-stays-in-push", "moves the stone in a push, but not the king",
			func(p *KingPlay) { p.Now.King = p.Before.King }, rules.Pushed),
		onMove("swaps-with-stone", "lets the king and the stone change places instead of pushing",
			func(p *KingPlay) { p.Now = rules.King{King: p.Before.Stone, Stone: p.Before.King} },
			rules.Pushed, rules.StoneBlocked),
		onMove("no-diagonal-push", "does not push the stone on a diagonal move", func(p *KingPlay) {
			if p.Move >= king.RT {
				walkOver(p)
			}
		}, rules.Pushed, rules.StoneBlocked),
		onMove("pushes-along-lines",
			"pushes the stone when the king reaches its row or its column, not only its square",
			func(p *KingPlay) {
				if p.Now.King.Row == p.Now.Stone.Row || p.Now.King.Col == p.Now.Stone.Col {
					shoveOrSkip(p)
				}
			}, rules.Walked),
	}
}

// bounds is the fault of testing the king, and a stone that it pushes, against other edges.
func bounds(name, does string, holdsKing, holdsStone func(rules.Point) bool) *Fault {
	return onMove(name, does, func(p *KingPlay) {
		p.Now = p.Unbounded()
		if !holdsKing(p.Now.King) || p.Now.Stone != p.Before.Stone && !holdsStone(p.Now.Stone) {
			p.Now = p.Before
		}
	})
}

// kingEdgeFaults are mistakes at the edge of the board.
func kingEdgeFaults() []*Fault {
	within := func(low, high int) func(rules.Point) bool {
		return func(p rules.Point) bool { return low <= min(p.Col, p.Row) && max(p.Col, p.Row) <= high }
	}
	board, anywhere := rules.Point.OnBoard, func(rules.Point) bool { return true }
	stop := func(p *KingPlay) { p.Moves = nil }
	return []*Fault{
		bounds("stone-leaves-board", "pushes the stone off the board", board, anywhere),
		bounds("stone-row-unchecked", "checks the column of a pushed stone, but not its row", board,
			func(p rules.Point) bool { return uint(p.Col) < 8 }),
		bounds("stone-column-unchecked", "checks the row of a pushed stone, but not its column", board,
			func(p rules.Point) bool { return uint(p.Row) < 8 }),
		bounds("no-edges", "never checks the edge of the board", anywhere, anywhere),
		bounds("board-to-i9", "lets pieces reach row 9 and column I", within(0, 8), within(0, 8)),
		bounds("board-from-0", "lets pieces reach row 0 and the column before A", within(-1, 7), within(-1, 7)),
		bounds("board-to-g7", "treats row 8 and column H as off the board", within(0, 6), within(0, 6)),
		bounds("board-from-b2", "treats row 1 and column A as off the board", within(1, 7), within(1, 7)),
		bounds("stone-to-i9", "lets the stone be pushed to row 9 and column I", board, within(0, 8)),
		bounds("stone-from-0", "lets the stone be pushed to row 0 and the column before A", board, within(-1, 7)),
		onMove("king-slides", "lets the king slide along the edge on a diagonal move", func(p *KingPlay) {
			to := Clamp(p.Unbounded().King)
			p.Now, _ = p.Before.Plan(rules.Point{Col: to.Col - p.Before.King.Col, Row: to.Row - p.Before.King.Row})
		}, rules.KingBlocked),
		onMove("stone-slides", "lets the stone slide along the edge on a diagonal push", func(p *KingPlay) {
			to := Clamp(p.Unbounded().Stone)
			if to != p.Before.Stone {
				p.Now = rules.King{King: p.Before.Stone, Stone: to}
			}
		}, rules.StoneBlocked),
		onMove("rows-wrap", "numbers the squares from 0 to 63, and so runs off one side of the board onto the other",
			wrapRows),
		onMove("stops-when-blocked", "stops at the first move that is skipped, instead of going on to the next", stop,
			rules.KingBlocked, rules.StoneBlocked),
		onMove("stops-when-king-blocked", "stops at the first move that would take the king off the board",
			stop, rules.KingBlocked),
		onMove("stops-when-stone-blocked", "stops at the first move that would push the stone off the board",
			stop, rules.StoneBlocked),
	}
}

func wrapRows(p *KingPlay) {
	number := func(at rules.Point) int { return 8*at.Row + at.Col }
	k, stone := number(p.Before.King)+number(p.Step()), number(p.Before.Stone)
	if k == stone {
		stone += number(p.Step())
	}
	if uint(k|stone) < 64 {
		p.Now = rules.King{King: rules.PointOf(king.Square(k)), Stone: rules.PointOf(king.Square(stone))}
	}
}

// kingTextFaults are mistakes in reading and printing.
func kingTextFaults() []*Fault {
	reads := func(name, does string, edit func(*KingPlay)) *Fault {
		return &Fault{Name: name, Does: does, King: KingEdits{Read: edit}}
	}
	means := func(name, does string, meaning ...king.Move) *Fault {
		return reads(name, does, func(p *KingPlay) {
			for m := range p.Steps {
				p.Steps[m] = rules.StepOf(meaning[m])
			}
		})
	}
	prints := func(name, does string, print func(rules.King) string) *Fault {
		return &Fault{Name: name, Does: does, King: KingEdits{Print: print}}
	}
	flip := func(p rules.Point) rules.Point { return rules.Point{Col: p.Col, Row: 7 - p.Row} }
	const r, l, b, t, rt, lt, rb, lb = king.R, king.L, king.B, king.T, king.RT, king.LT, king.RB, king.LB
	return []*Fault{
		means("rows-upside-down", "has the rows upside down: T goes toward row 1 and B toward row 8",
			r, l, t, b, rb, lb, rt, lt),
		means("left-right-swapped", "has left and right swapped", l, r, b, t, lt, rt, lb, rb),
		means("axes-swapped", "has rows and columns swapped: R goes toward row 8", t, b, l, r, rt, rb, lt, lb),
		means("diagonals-upside-down", "has top and bottom swapped in the diagonal moves", r, l, b, t, rb, lb, rt, lt),
		means("lt-rb-swapped", "has the moves LT and RB swapped", r, l, b, t, rt, rb, lt, lb),
		means("rb-lb-swapped", "has the moves RB and LB swapped", r, l, b, t, rt, lt, lb, rb),
		means("rt-lt-swapped", "has the moves RT and LT swapped", r, l, b, t, lt, rt, rb, lb),
		means("first-letter-only", "reads only the first letter of a diagonal move", r, l, b, t, r, l, r, l),
		onMove("diagonal-in-two", "makes a diagonal move as two moves, one for each letter", func(p *KingPlay) {
			p.Now, _ = p.Before.Plan(rules.Point{Col: p.Step().Col})
			p.Now, _ = p.Now.Plan(rules.Point{Row: p.Step().Row})
		}),
		reads("read-upside-down", "turns the rows upside down on reading, and not back on printing",
			func(p *KingPlay) { p.Now = rules.King{King: flip(p.Now.King), Stone: flip(p.Now.Stone)} }),
		reads("stone-read-first", "reads the stone's square before the king's",
			func(p *KingPlay) { p.Now.King, p.Now.Stone = p.Now.Stone, p.Now.King }),
		reads("last-move-lost", "misses the last move, as when the end of the first line is read as a move",
			func(p *KingPlay) { p.Moves = p.Moves[:max(len(p.Moves)-1, 0)] }),
		large(reads("at-most-49-moves", "has room for 49 moves, and loses the fiftieth",
			func(p *KingPlay) { p.Moves = p.Moves[:min(len(p.Moves), king.JudgeMaxMoves-1)] })),
		large(reads("one-digit-count", "reads only the first digit of the number of moves", func(p *KingPlay) {
			for len(p.Moves) > 9 {
				p.Moves = p.Moves[:len(p.Moves)/10]
			}
		})),
		prints("printed-upside-down", "prints the rows upside down",
			func(now rules.King) string { return squares(flip(now.King), flip(now.Stone)) }),
		prints("stone-printed-first", "prints the stone's square before the king's",
			func(now rules.King) string { return squares(now.Stone, now.King) }),
		prints("rows-printed-from-0", "prints rows from 0 to 7", func(now rules.King) string {
			return squares(now.King.Plus(rules.StepOf(b)), now.Stone.Plus(rules.StepOf(b)))
		}),
		prints("lower-case", "prints the columns in lower case",
			func(now rules.King) string { return strings.ToLower(squares(now.King, now.Stone)) }),
	}
}

// beyond returns the test of whether a point is on a board that has so many more lines on the sides.
func (s sides) beyond(lines int) func(rules.Point) bool {
	return func(p rules.Point) bool {
		return -s.left*lines <= p.Col && p.Col < 8+s.right*lines && -s.bottom*lines <= p.Row && p.Row < 8+s.top*lines
	}
}

// An axis is the rows or the columns.
type axis struct {
	name string
	only func(rules.Point) rules.Point // keeps that coordinate
}

var axes = []axis{
	{"row", func(p rules.Point) rules.Point { return rules.Point{Row: p.Row} }},
	{"column", func(p rules.Point) rules.Point { return rules.Point{Col: p.Col} }},
}

// kingSideFaults test the edge wrongly on one axis or in one direction only.
func kingSideFaults() (list []*Fault) {
	board := rules.Point.OnBoard
	for _, s := range append([]sides{
		{name: "top-right", words: "the top and right edges", top: 1, right: 1},
		{name: "bottom-left", words: "the bottom and left edges", bottom: 1, left: 1},
	}, someSides...) {
		endless := s.beyond(king.JudgeMaxMoves + 1)
		list = append(list,
			bounds(s.name+"-untested", "never tests "+s.words, endless, endless),
			bounds("king-"+s.name+"-untested", "tests "+s.words+" for the stone, but not for the king", endless, board))
		if s.top+s.bottom+s.left+s.right == 1 { // kingEdgeFaults has these for two edges
			list = append(list,
				bounds("stone-"+s.name+"-untested", "tests "+s.words+" for the king, but not for the stone",
					board, endless),
				bounds(s.name+"-one-past", "lets pieces go one square past "+s.words, s.beyond(1), s.beyond(1)),
				bounds(s.name+"-one-short", "treats the squares along "+s.words+" as off the board",
					s.beyond(-1), s.beyond(-1)))
		}
	}
	for _, a := range axes {
		list = append(list, testsOneAxis("diagonal", "a diagonal move", a, king.RT, king.LB))
		for m := king.RT; m <= king.LB; m++ {
			list = append(list, testsOneAxis(strings.ToLower(m.String()), "the move "+m.String(), a, m, m))
		}
	}
	return list
}

// testsOneAxis is the fault of a solution with a branch for each move, which tests only
// the edges that the move heads for. For the moves from first to last, it forgets one of the two.
func testsOneAxis(name, words string, a axis, first, last king.Move) *Fault {
	does := "tests only the " + a.name + " against the edge in " + words
	return onMove(name+"-tests-"+a.name+"-only", does, func(p *KingPlay) {
		tested := p.Step()
		if first <= p.Move && p.Move <= last {
			tested = a.only(tested)
		}
		leaves := func(at rules.Point) bool {
			edge := Clamp(at)
			return (at.Col-edge.Col)*tested.Col > 0 || (at.Row-edge.Row)*tested.Row > 0
		}
		p.Now = p.Unbounded()
		if leaves(p.Now.King) || p.Now.Stone != p.Before.Stone && leaves(p.Now.Stone) {
			p.Now = p.Before
		}
	})
}

// sidewaysPushFaults move the stone along one coordinate only. The test of the edge
// is either right, or made on the square that the stone really gets.
func sidewaysPushFaults() (list []*Fault) {
	for _, a := range axes {
		for _, kind := range []struct {
			name, words string
			first       king.Move
		}{{"push", "a push", king.R}, {"diagonal-push", "a diagonal push", king.RT}} {
			push := func(p *KingPlay) {
				to := p.Before.Stone.Plus(a.only(p.Step()))
				if p.Move >= kind.first && to.OnBoard() {
					p.Now = rules.King{King: p.Before.Stone, Stone: to}
				}
			}
			name, does := kind.name+"-"+a.name+"-only", "changes only the stone's "+a.name+" in "+kind.words
			list = append(list, onMove(name, does, push, rules.Pushed),
				onMove(name+"-at-edge", does+", and tests only that against the edge",
					push, rules.Pushed, rules.StoneBlocked))
		}
	}
	return list
}
