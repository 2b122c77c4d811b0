package game

import (
	"encoding/binary"
	"slices"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

func appendStackAnswers(results []stack.Result, text []byte) []byte {
	for i := range results {
		text = results[i].AppendAnswer(text)
	}
	return text
}

// appendKingAnswers writes an answer as one word: a call for each would be a tenth of a short case's time.
func appendKingAnswers(results []king.Result, text []byte) []byte {
	const (
		length   = len("A1\nA1\n")
		template = 0x0a_3141_0a_3141
	)
	at := len(text)
	text = slices.Grow(text, length*len(results)+8-length)
	for _, r := range results {
		squares := uint64(r.King) | uint64(r.Stone)<<24
		binary.LittleEndian.PutUint64(text[at:at+8], template+(squares|squares<<5)&0x0707_00_0707)
		at += length
	}
	return text[:at]
}
