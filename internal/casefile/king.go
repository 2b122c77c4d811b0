package casefile

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/engines/king"
)

// King returns the syntax of the king game.
func King() Syntax[king.Case] {
	return Syntax[king.Case]{
		// Parsing is most of the work, so a block and its moves should stay in the second-level cache.
		blockSize:  256 << 10,
		findHeader: findKingHeader,
		clean:      cleanKingCases,
		clone:      (*king.Case).Clone,
		join:       func(whole, segment *king.Case) { whole.Moves = append(whole.Moves, segment.Moves...) },
		newGrammar: func(strict bool) grammar[king.Case] { return &kingGrammar{strict: strict} },
	}
}

// minSegment keeps ordinary cases whole, so that their batches do not depend on each other.
const minSegment = 32 << 10

const kingHeaderTokens = 3

type kingGrammar struct {
	strict bool

	header   int       // tokens read of it
	c        king.Case // with the moves that have not gone out in a segment
	declared int
	missing  int
	stops    stopList
}

func (g *kingGrammar) begin() { g.header, g.c.Moves = 0, g.c.Moves[:0] }

func (g *kingGrammar) complete() bool { return g.header == kingHeaderTokens && g.missing == 0 }

func (g *kingGrammar) token(token []byte) error {
	if g.header < kingHeaderTokens {
		err := g.headerToken(token)
		g.header++
		return err
	}
	move, ok := readMove(token)
	switch {
	case g.missing == 0 && ok:
		return strayMove(token)
	case g.missing == 0:
		return fmt.Errorf("expected the end of the line after the last move, found %q", token)
	case !ok:
		err := fmt.Errorf("expected %s (R, L, B, T, RT, LT, RB or LB), found %q", g.wants(), token)
		if looksLikeSquare(token) {
			return because(err, "the case has fewer moves than its header declares")
		}
		return err
	}
	g.c.Moves = append(g.c.Moves, move)
	g.missing--
	return nil
}

func (g *kingGrammar) headerToken(token []byte) error {
	if g.header == 2 {
		moves, err := limit{g.wants(), 0, king.MaxMoves}.readWithin(token, g.strict, 1, king.JudgeMaxMoves)
		g.declared, g.missing = int(moves), int(moves)
		return err
	}
	square, ok := readSquare(token)
	if !ok {
		err := fmt.Errorf("expected %s, from A1 to H8, found %q", g.wants(), token)
		if isMove(token) && g.header == 0 {
			return because(err, "a stray move: are there more moves than the header declares?")
		}
		if isInteger(token) && g.header == 0 {
			return because(err, "this looks like a case of a stacking game")
		}
		return err
	}
	if g.header == 0 {
		g.c.King = square
		return nil
	}
	g.c.Stone = square
	if square == g.c.King {
		return fmt.Errorf("expected two distinct squares, found the king and the stone both on %s", square)
	}
	return nil
}

func strayMove(token []byte) error {
	return fmt.Errorf("expected the case to end, found the move %q (it has more moves than its header declares)", token)
}

func (g *kingGrammar) endLine() error {
	if g.header < kingHeaderTokens {
		return fmt.Errorf("expected %s, found the end of the line (the header is KING STONE M on one line)", g.wants())
	}
	return nil
}

func (g *kingGrammar) bulk(text []byte) (used, lines int) {
	first, at := cleanMove(text, 0)
	if at == 0 {
		return 0, 0
	}
	// No line is shorter than two bytes, so this cannot hold more moves than are missing.
	text = text[:min(len(text), at+2*(g.missing-1))]
	moves := append(slices.Grow(g.c.Moves, len(text)/2+moveSlack), first)
	used, more := scanMoves(text, at, moves[len(moves):cap(moves)], &g.stops, 1)[0].lineStart(text)
	g.c.Moves = moves[:len(moves)+more]
	g.missing -= 1 + more
	return used, 1 + more
}

func (g *kingGrammar) wants() string {
	if g.header < kingHeaderTokens {
		return [...]string{"the king's square", "the stone's square", "the number of moves M"}[g.header]
	}
	return fmt.Sprintf("move %d of %d", g.declared-g.missing+1, g.declared)
}

func (g *kingGrammar) take(b *Batch[king.Case]) bool {
	c := g.c
	switch {
	case len(c.Moves) >= minSegment && len(b.moves) == 0:
		b.moves, g.c.Moves = c.Moves, b.moves // a trade, to spare the copy
	case g.complete() || len(c.Moves) >= minSegment:
		c.Moves, g.c.Moves = keep(&b.moves, c.Moves), c.Moves[:0]
	default:
		return false
	}
	b.Cases = append(b.Cases, c)
	return true
}

func (*kingGrammar) answerWords() int { return 2 }

func (*kingGrammar) answerWord(token []byte) (string, error) {
	square, ok := readSquare(token)
	if ok {
		return square.String(), nil
	}
	if isMove(token) {
		return "", strayMove(token)
	}
	return "", fmt.Errorf("expected the next case or a square from A1 to H8 as the answer, found %q", token)
}

func readSquare(token []byte) (king.Square, bool) {
	if len(token) != 2 {
		return 0, false
	}
	col, row := (token[0]|0x20)-'a', token[1]-'1'
	return king.At(int(col), int(row)), col < 8 && row < 8
}

func isMove(token []byte) bool {
	_, ok := readMove(token)
	return ok
}

func readMove(token []byte) (king.Move, bool) {
	if len(token) > 2 || !isLetter(token[0]) || !isLetter(token[len(token)-1]) {
		return 0, false
	}
	const upper = ^byte(0x20)
	if len(token) == 1 {
		return moveNamed(token[0]&upper, 0)
	}
	return moveNamed(token[0]&upper, token[1]&upper)
}

// AppendMoves appends a line for each move.
func AppendMoves(text []byte, moves []king.Move) []byte {
	var lines [8]uint32
	for move := range king.LB + 1 {
		lines[move] = uint32(wordAt([]byte(move.String()+"\n"), 0))
	}
	at := len(text)
	text = slices.Grow(text, 3*len(moves)+1)
	for _, move := range moves {
		binary.LittleEndian.PutUint32(text[at:at+4], lines[move&7])
		at += 2 + int(move/king.RT) // the diagonals come last, and have two letters
	}
	return text[:at]
}
