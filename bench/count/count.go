// Package count is the entry point of the program that "boardbench hunt" generates and builds
// with coverage counters. It is exported because that program is built in the module of
// the user's engines; there is no reason to import it by hand.
package count

import (
	"fmt"
	"os"
	"os/signal"

	"github.com/boardbench/boardbench/bench"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/measure/blocks"
)

// Main counts the blocks that our engines and these run, in the game that the first argument
// names, on orders from standard input.
func Main(outside ...bench.Outside) {
	signal.Ignore(os.Interrupt) // Ctrl-C is for the hunt, which would take this program's death for a crash
	games := game.Builtin()
	for _, add := range outside {
		add(games)
	}
	if err := games.With(os.Args[1], serve, serve); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

func serve[C, R any](g *game.Game[C, R]) error {
	replies := os.Stdout
	os.Stdout = os.Stderr // in case an engine prints
	return blocks.Serve(func(name string) (blocks.Engine[C, R], error) {
		spec, err := g.Engine(name)
		if err != nil {
			return nil, err
		}
		return spec.New(), nil
	}, os.Stdin, replies)
}
