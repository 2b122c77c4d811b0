package bench

import (
	"fmt"
	"os"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/worker"
)

// An Outside is an engine from another package, for Main.
type Outside func(game.Set)

// Package returns the engine of the named package, whose Spec function is spec: with no
// arguments for king, and with the rule for the stacking games.
func Package[F game.SpecFunc](name string, spec F) Outside {
	return func(games game.Set) { game.Add(games, name, spec) }
}

// Main makes this program the process in which boardbench times engines: ours, and these.
// It is for the program that boardbench generates, in its own module or, with --package, in yours.
func Main(outside ...Outside) {
	games := game.Builtin()
	for _, add := range outside {
		add(games)
	}
	if err := worker.Main(games, os.Args[len(os.Args)-1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}
