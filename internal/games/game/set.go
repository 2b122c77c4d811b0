package game

import (
	"strings"

	"github.com/boardbench/boardbench/internal/ui"
)

// A Set is the games, each with the engines that one program can play it with.
type Set struct {
	NewGame, NewGame2 *Stack
	King              *King
}

// Builtin returns the games with the engines of package catalog.
func Builtin() Set { return Set{NewGame(), NewGame2(), KingGame()} }

// Names lists the games.
func Names() []string { return []string{newGameName, newGame2Name, kingName} }

// With finds a game by name or problem number and passes it to the function for
// its kind. Go has no generic function values, so this is the one place where a
// name becomes a type.
func (s Set) With(name string, onStack func(*Stack) error, onKing func(*King) error) error {
	switch strings.ToLower(name) {
	case newGameName, newGameProblem:
		return onStack(s.NewGame)
	case newGame2Name, newGame2Problem:
		return onStack(s.NewGame2)
	case kingName, kingProblem:
		return onKing(s.King)
	}
	return ui.UnknownName("game", name, Names())
}
