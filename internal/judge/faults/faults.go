// Package faults plays the games as solvers get them wrong.
//
// A fault is a set of small edits to the moves that package rules plans. A game
// may be played with several faults at once, or with none.
package faults

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/ui"
)

// A Fault is one mistake. It has edits for its own kind of game only.
type Fault struct {
	Name  string
	Does  string // completes "a solution that ..."
	Large bool   // it shows only in a long game or a large case

	Stack StackEdits
	King  KingEdits
}

// Describe completes "a solution that ..." for several faults at once.
func Describe(faults []*Fault) string {
	does := make([]string, len(faults))
	for i, f := range faults {
		does[i] = f.Does
	}
	return strings.Join(does, "; and that also ")
}

// OtherGame names the fault of playing by the other stacking game's rule.
const OtherGame = "other-game"

// A Set is the faults that can change an answer in one game, and the way to play them.
type Set[C any] struct {
	List []*Fault // of two that always print the same, the likelier comes first
	// Answer returns what a solution with the given faults prints, with a space
	// between tokens. Without faults it is the right answer.
	Answer func(c *C, faults ...*Fault) string
	// Gives reports whether Answer would return answer, and is often far quicker.
	Gives func(c *C, answer string, faults ...*Fault) bool
}

// Find returns the named faults.
func (s Set[C]) Find(names ...string) (found []*Fault, _ error) {
	var known []string
	for _, f := range s.List {
		known = append(known, f.Name)
	}
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, ui.UnknownName("mistake", name, known)
		}
		found = append(found, s.List[i])
	}
	return found, nil
}

// Shows reports whether the faults change the answer to c.
func (s Set[C]) Shows(c *C, faults ...*Fault) bool { return s.Answer(c, faults...) != s.Answer(c) }

var idlePlays = sync.Pool{New: func() any { return new(StackPlay) }}

// Stack returns the faults of the stacking game that has the given rule.
func Stack(rule stack.Rule) Set[stack.Case] {
	own := bottomMovesFaults()
	if rule == stack.AnyMoves {
		own = anyMovesFaults()
	}
	shared := slices.Concat(limitFaults(), endFaults(), bounceFaults(), pileFaults(), carryFaults())
	// answerBy returns no answer if the game goes on past the given turn.
	answerBy := func(last int64, c *stack.Case, faults []*Fault) string {
		p := idlePlays.Get().(*StackPlay)
		defer idlePlays.Put(p)
		p.Start(rule, c, faults...)
		for p.PlayMove() {
			if p.Turn > last {
				return ""
			}
		}
		return strconv.FormatInt(p.Answer(), 10)
	}
	return Set[stack.Case]{
		List:   slices.Concat(shared, own, readingFaults(), edgeFaults()),
		Answer: func(c *stack.Case, faults ...*Fault) string { return answerBy(stack.MaxTurns, c, faults) },
		Gives: func(c *stack.Case, answer string, faults ...*Fault) bool {
			turn, err := strconv.ParseInt(answer, 10, 64)
			if turn <= 0 || turn >= stack.JudgeTurns-1 { // some faults print these when no stack forms
				turn = stack.MaxTurns
			}
			return err == nil && answerBy(turn+1, c, faults) == answer // one fault counts turns from 0
		},
	}
}

// King returns the faults of the king game.
func King() Set[king.Case] {
	play := func(c *king.Case, faults ...*Fault) string {
		var p KingPlay
		p.Start(c, faults...)
		for p.PlayMove() {
		}
		return p.Answer()
	}
	return Set[king.Case]{
		List:   slices.Concat(pushFaults(), kingEdgeFaults(), kingTextFaults(), kingSideFaults(), sidewaysPushFaults()),
		Answer: play,
		Gives:  func(c *king.Case, answer string, faults ...*Fault) bool { return play(c, faults...) == answer },
	}
}
