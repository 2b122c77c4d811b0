package casefile

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/boardbench/boardbench/engines/stack"
)

// Stack returns the syntax of the stacking games.
func Stack() Syntax[stack.Case] {
	return Syntax[stack.Case]{
		// Over a thousand boards, so that SIMD lanes seldom wait for the last long game of a batch,
		// yet few enough to stay in the second-level cache from parsing to playing.
		blockSize:  512 << 10,
		findHeader: findStackHeader,
		clean:      cleanStackCases,
		clone:      (*stack.Case).Clone,
		newGrammar: func(strict bool) grammar[stack.Case] { return &stackGrammar{strict: strict} },
	}
}

type stackPart uint8

const (
	sizePart stackPart = iota
	countPart
	optionsPart
	boardPart
	piecesPart
	completePart
)

type stackGrammar struct {
	strict bool

	part     stackPart
	c        stack.Case // grows with what arrives, whatever the header promises
	pieces   int        // as the header declares
	hasStack bool
	hasTurns bool
	oneLine  bool
	onLine   int // tokens so far on this line, in a case of one record a line
	lineFull bool
	fields   []int64  // of the piece being read
	taken    []uint64 // one bit a cell
}

func (g *stackGrammar) begin() {
	*g = stackGrammar{strict: g.strict, fields: g.fields[:0], taken: g.taken, c: stack.Case{
		Cells: g.c.Cells[:0], Pieces: g.c.Pieces[:0], Stack: stack.JudgeStack, Turns: stack.JudgeTurns,
	}}
}

func (g *stackGrammar) complete() bool { return g.part == completePart }

const oneLineCause = "a line with more than N and K is read as a whole case; is it a stray row or piece?"

func (g *stackGrammar) token(token []byte) error {
	if g.part == optionsPart && !bytes.ContainsRune(token, '=') {
		g.part, g.oneLine = boardPart, true
	}
	switch {
	case g.part < boardPart:
		return g.headerToken(token)
	case g.lineFull || g.complete():
		return fmt.Errorf("expected the end of the line after %s, found %q", g.lastRecord(), token)
	case g.part == piecesPart:
		return g.pieceToken(token)
	}
	colour, ok := integer(token)
	if !ok || colour < 0 || colour > int64(stack.Blue) {
		err := fmt.Errorf("expected a colour (0 white, 1 red, 2 blue) in row %d, found %q", g.row(), token)
		switch {
		case g.oneLine && len(g.c.Cells) < g.c.Size:
			return because(err, oneLineCause)
		case ok && g.c.Size > 1 && len(token) == g.c.Size:
			return because(err, "cells need spaces between them")
		}
		return err
	}
	g.c.Cells = append(g.c.Cells, stack.Colour(colour))
	g.onLine++
	if g.onLine == g.c.Size {
		g.endRow()
	}
	return nil
}

func (g *stackGrammar) row() int { return len(g.c.Cells)/g.c.Size + 1 }

func (g *stackGrammar) endRow() {
	g.onLine, g.lineFull = 0, !g.oneLine
	cells := g.c.Size * g.c.Size
	if len(g.c.Cells) == cells {
		g.part = piecesPart
		g.taken = append(g.taken[:0], make([]uint64, cells/64+1)...)
	}
}

var (
	sizeLimit   = limit{"the board size N", 1, stack.MaxSize}
	heightLimit = limit{"stack=", stack.MinStack, stack.MaxStack}
	turnsLimit  = limit{"turns=", 1, stack.MaxTurns}
)

func (g *stackGrammar) headerToken(token []byte) error {
	switch g.part {
	case sizePart:
		size, err := sizeLimit.readWithin(token, g.strict, stack.JudgeMinSize, stack.JudgeMaxSize)
		switch {
		case looksLikeSquare(token):
			return because(err, "this looks like a case of the king game")
		case string(token) == "0":
			return because(err, "is this a stray row?")
		}
		g.c.Size, g.part = int(size), countPart
		return err
	case countPart:
		piecesLimit := limit{"the number of pieces K", 1, int64(min(stack.MaxPieces, g.c.Size*g.c.Size))}
		pieces, err := piecesLimit.readWithin(token, g.strict, stack.JudgeMinPieces, stack.JudgeMaxPieces)
		g.pieces, g.part = int(pieces), optionsPart
		return err
	default:
		return g.optionToken(token)
	}
}

func (g *stackGrammar) optionToken(token []byte) (err error) {
	name, value, _ := bytes.Cut(token, []byte("="))
	switch {
	case bytes.EqualFold(name, []byte("stack")) && !g.hasStack:
		var height int64
		height, err = heightLimit.readWithin(value, g.strict, stack.JudgeStack, stack.JudgeStack)
		g.c.Stack, g.hasStack = int(height), true
	case bytes.EqualFold(name, []byte("turns")) && !g.hasTurns:
		g.c.Turns, err = turnsLimit.readWithin(value, g.strict, stack.JudgeTurns, stack.JudgeTurns)
		g.hasTurns = true
	default:
		err = fmt.Errorf("expected stack=H or turns=T, each at most once, found %q", token)
	}
	return err
}

var pieceFields = [3]string{"row", "column", "direction"}

func (g *stackGrammar) pieceToken(token []byte) error {
	field, most := len(g.fields), int64(g.c.Size)
	if field == 2 {
		most = int64(stack.Down) + 1
	}
	n, ok := integer(token)
	if !ok || n < 1 || n > most {
		_, err := limit{g.wants(), 1, most}.read(token)
		if ok && n == 0 {
			return because(err, pieceFields[field]+"s start at 1")
		}
		return err
	}
	g.fields = append(g.fields, n-1)
	if field < 2 {
		return nil
	}

	piece := stack.Piece{Row: uint16(g.fields[0]), Col: uint16(g.fields[1]), Dir: stack.Direction(g.fields[2])}
	cell := int(piece.Row)*g.c.Size + int(piece.Col)
	if g.taken[cell/64]>>(cell%64)&1 != 0 {
		sharesCell := func(p stack.Piece) bool { return p.Row == piece.Row && p.Col == piece.Col }
		err := fmt.Errorf("expected a free cell for piece %d, found piece %d on row %d, column %d",
			len(g.c.Pieces)+1, slices.IndexFunc(g.c.Pieces, sharesCell)+1, piece.Row+1, piece.Col+1)
		return because(err, "pieces start on distinct cells")
	}
	g.taken[cell/64] |= 1 << (cell % 64)
	g.c.Pieces, g.fields, g.lineFull = append(g.c.Pieces, piece), g.fields[:0], !g.oneLine
	if len(g.c.Pieces) == g.pieces {
		g.part = completePart
	}
	return nil
}

func (g *stackGrammar) endLine() error {
	switch {
	case g.part == optionsPart:
		g.part = boardPart
	case g.complete() || g.lineFull:
		g.lineFull = false
	case g.part == boardPart && !g.oneLine:
		return fmt.Errorf("expected %d cells in row %d, found %d (the row is too short)", g.c.Size, g.row(), g.onLine)
	default:
		err := errors.New("expected " + g.wants() + ", found the end of the line")
		if g.oneLine {
			return because(err, oneLineCause)
		}
		return err
	}
	return nil
}

// bulk takes clean rows, which are most of a board too large for the clean path.
func (g *stackGrammar) bulk(text []byte) (used, lines int) {
	if g.part != boardPart {
		return 0, 0
	}
	filled := len(g.c.Cells)
	room := min(g.c.Size*g.c.Size-filled, len(text)/2) + rowSlack
	cells := slices.Grow(g.c.Cells, room)
	used, lines = cleanRows(text, 0, g.c.Size, cells[filled:filled+room])
	g.c.Cells = cells[:filled+lines*g.c.Size]
	g.endRow()
	g.lineFull = false
	return used, lines
}

func (g *stackGrammar) wants() string {
	switch g.part {
	case sizePart, countPart:
		return "the number of pieces K"
	case optionsPart, boardPart:
		return fmt.Sprintf("row %d of %d of the board", g.row(), g.c.Size)
	default:
		return fmt.Sprintf("the %s of piece %d of %d", pieceFields[len(g.fields)], len(g.c.Pieces)+1, g.pieces)
	}
}

func (g *stackGrammar) lastRecord() string {
	if len(g.c.Pieces) == 0 {
		return fmt.Sprintf("the %d cells of row %d", g.c.Size, g.row()-1)
	}
	return fmt.Sprintf("the row, column and direction of piece %d of %d", len(g.c.Pieces), g.pieces)
}

func (g *stackGrammar) take(b *Batch[stack.Case]) bool {
	if g.complete() {
		c := g.c
		c.Cells, c.Pieces = keep(&b.cells, c.Cells), keep(&b.pieces, c.Pieces)
		b.Cases = append(b.Cases, c)
	}
	return g.complete()
}

func (*stackGrammar) answerWords() int { return 1 }

func (*stackGrammar) answerWord(token []byte) (string, error) {
	n, ok := integer(token)
	switch {
	case !ok:
		return "", fmt.Errorf("expected the next case or a number as the answer, found %q", token)
	case n == math.MaxInt64 || n == -math.MaxInt64:
		return "", fmt.Errorf("expected an answer that fits 64 bits, found %q", token)
	}
	return strconv.FormatInt(n, 10), nil
}
