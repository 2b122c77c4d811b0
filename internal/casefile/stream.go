package casefile

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/boardbench/boardbench/engines/king"
)

// A Stream takes the text of a case that is too long to hold, a piece at a time.
type Stream func(text []byte) error

type streamKey struct{}

// WithStream asks a family's Fill to give its cases to the stream, if it can, in
// place of storing them. It travels in the context because the type of Fill is
// released, and so that it passes through a Fill that wraps another.
func WithStream(ctx context.Context, s Stream) context.Context {
	return context.WithValue(ctx, streamKey{}, s)
}

// StreamOf returns the context's stream, or nil.
func StreamOf(ctx context.Context) Stream {
	s, _ := ctx.Value(streamKey{}).(Stream)
	return s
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
