// Package replay shows a game move by move, as text or as a web page.
package replay

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/judge/faults"
)

// A Game can replay cases of type C.
type Game[C any] struct {
	Faults faults.Set[C]
	start  func(c *C, mistakes []*faults.Fault) player
}

// A player plays a game and describes it in terms that suit every game.
type player interface {
	board() board
	// next makes one move, or returns false if the game is over.
	next() bool
	turn() int64
	turnIsOver() bool
	// stopped reports whether the latest move ends the game before its last turn is over.
	stopped() bool
	position() []spot
	// appendLine appends the latest move as a line of text, unless it was no move at all.
	appendLine(text []byte) []byte
	explain() explanation
	answer() string
}

// A board is what stays the same all through a game.
type board struct {
	Size    int            `json:"size"`
	Cells   []stack.Colour `json:"-"` // row by row from the top; nil for a chessboard
	Rows    []string       `json:"rows"`
	Columns []string       `json:"columns"`
	Pieces  []string       `json:"pieces"`
	Unit    string         `json:"unit"` // what a turn is called
}

// A point is a row, from the top, and a column. It may be off the board.
type point [2]int

// A spot is where a piece is.
type spot struct {
	at     point
	facing int // a stack.Direction, or faceless
	level  int
}

const faceless = -1

// An explanation is a move in words, and the cells to mark for it.
type explanation struct {
	mover      int
	what, rule string
	walls      []point // that the move ran into
}

// maxTextSize is the side of the largest board that is drawn as text.
const maxTextSize = 64

// TextOptions say what a replay as text shows.
type TextOptions struct {
	Turn     int64 // the only turn to show, or 0 for all
	Board    bool  // draw the board at the start and after each turn
	Colour   bool
	Mistakes []*faults.Fault // play with these
}

// Text writes a line for each move of the valid case c, and then the answer if
// the game ends within what is shown.
func (g Game[C]) Text(ctx context.Context, w io.Writer, c *C, options TextOptions) error {
	p := g.start(c, options.Mistakes)
	b := p.board()
	if options.Board && b.Size > maxTextSize {
		return fmt.Errorf("a %dx%[1]d board is too large to draw: the most is %dx%[2]d; "+
			"without --board, the moves can still be listed", b.Size, maxTextSize)
	}
	out := bufio.NewWriter(w)
	var text []byte
	if options.Board && options.Turn == 0 {
		text = appendBoard(text, b, p.position(), options.Colour)
	}
	for p.next() {
		if options.Turn != 0 && p.turn() > options.Turn {
			return out.Flush()
		}
		if options.Turn == 0 || p.turn() == options.Turn {
			text = p.appendLine(text)
			if options.Board && p.turnIsOver() {
				text = appendBoard(text, b, p.position(), options.Colour)
			}
			if _, err := out.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if p.turn() < options.Turn {
		return noSuchTurn(b, options.Turn, p.turn())
	}
	_, _ = fmt.Fprintf(out, "%sanswer=%s\n", text, strings.ReplaceAll(p.answer(), " ", ",")) // Flush reports a failure
	return out.Flush()
}

func noSuchTurn(b board, wanted, last int64) error {
	return fmt.Errorf("there is no %s %d: the game is over after %[1]s %[3]d", b.Unit, wanted, last)
}

// appendBoard draws each cell as its colour (. white, r red, # blue) and then its
// pieces, bottom first, each with an arrow.
func appendBoard(text []byte, b board, position []spot, colour bool) []byte {
	piles := map[point][]string{}
	for i, s := range position {
		pile := piles[s.at]
		pile = append(pile, make([]string, max(s.level+1-len(pile), 0))...)
		pile[s.level] = b.Pieces[i]
		if s.facing != faceless {
			pile[s.level] += "><^v"[s.facing : s.facing+1]
		}
		piles[s.at] = pile
	}
	widths := make([]int, b.Size)
	for at, pile := range piles {
		col := at[1]
		if 0 <= col && col < b.Size {
			widths[col] = max(widths[col], len(strings.Join(pile, "")))
		}
	}
	line := func(label string, cell func(col, width int) string) {
		row := fmt.Sprintf("%4s ", label)
		for col, width := range widths {
			row += cell(col, max(width, 2)+1)
		}
		text = append(append(text, strings.TrimRight(row, " ")...), '\n')
	}
	line("", func(col, width int) string { return fmt.Sprintf(" %-*s", width, b.Columns[col]) })
	for row, label := range b.Rows {
		line(label, func(col, width int) string {
			shade := stack.White
			if b.Cells != nil {
				shade = b.Cells[row*b.Size+col]
			}
			cell := fmt.Sprintf(" %-*s", width, ".r#"[shade:shade+1]+strings.Join(piles[point{row, col}], ""))
			if colour {
				return "\x1b[" + [3]string{"30;47", "97;41", "97;44"}[shade] + "m" + cell + "\x1b[0m"
			}
			return cell
		})
	}
	return append(text, '\n')
}
