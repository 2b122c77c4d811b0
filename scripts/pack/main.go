// Pack chooses the cases of one game's pack and stores them in internal/judge/pack/data.
// Run it from the top of the repository; it takes a few minutes.
//
//	go run ./scripts/pack GAME
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/smallcase"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/judge/pack/mutant"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./scripts/pack GAME")
	}
	if err := game.Builtin().With(os.Args[1], buildStack, buildKing); err != nil {
		log.Fatal(err)
	}
}

func buildStack(g *game.Stack) error {
	rule := g.Rule
	ch := &chooser[stack.Case]{space: smallcase.Stack(rule), faults: faults.Stack(rule), lab: mutant.Stack(rule)}
	long, err := longBoards(g, ch)
	if err != nil {
		return err
	}
	return build(g, ch, append(boardSlots(rule, ch), long...))
}

func buildKing(g *game.King) error {
	ch := &chooser[king.Case]{space: smallcase.King(), faults: faults.King(), lab: mutant.King()}
	return build(g, ch, kingSlots(ch))
}

func build[C, R any](g *game.Game[C, R], ch *chooser[C], slots []slot[C]) error {
	if err := ch.fill(slots); err != nil {
		return err
	}
	var text []byte
	for _, s := range slots {
		text = g.AppendCase(&s.c, append(text, "# "+s.name+"\n"...))
	}
	return fileutil.Write(filepath.Join("internal", "judge", "pack", "data", g.Name+".txt"), text)
}
