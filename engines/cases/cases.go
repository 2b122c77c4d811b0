// Package cases reads case files, for the tests of your own engines.
//
// It is the reader of every boardbench command, so it takes the same untidy
// forms and gives the same errors, which start with the file and the line.
// docs/games.md has the format. Every case that it returns is valid.
package cases

import (
	"context"
	"strings"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/casefile"
)

// A File is the cases of a file, in order.
type File[C any] struct {
	Cases []C
	// Answers[i] is the answer that the file has beneath Cases[i], in the form that
	// a result's AppendAnswer gives, or "" if it has none. The reader does not check it.
	Answers []string
}

// ReadStack reads a file of newgame or newgame2 cases.
func ReadStack(path string) (File[stack.Case], error) { return read(casefile.Stack(), path) }

// ReadKing reads a file of king cases.
func ReadKing(path string) (File[king.Case], error) { return read(casefile.King(), path) }

// ParseStack is ReadStack for text in memory.
func ParseStack(text string) (File[stack.Case], error) { return parse(casefile.Stack(), text) }

// ParseKing is ReadKing for text in memory.
func ParseKing(text string) (File[king.Case], error) { return parse(casefile.King(), text) }

func read[C any](syntax casefile.Syntax[C], path string) (File[C], error) {
	input, name, err := casefile.Open(path)
	if err != nil {
		return File[C]{}, err
	}
	defer func() { _ = input.Close() }() // it was only read
	return withAnswers(casefile.ReadAll(context.Background(), syntax, name, input))
}

func parse[C any](syntax casefile.Syntax[C], text string) (File[C], error) {
	return withAnswers(casefile.ReadAll(context.Background(), syntax, "text", strings.NewReader(text)))
}

func withAnswers[C any](file casefile.File[C], err error) (File[C], error) {
	if err != nil {
		return File[C]{}, err
	}
	answers := make([]string, len(file.Cases))
	for _, claim := range file.Claims {
		answers[claim.Case] = claim.Answer
	}
	return File[C]{Cases: file.Cases, Answers: answers}, nil
}
