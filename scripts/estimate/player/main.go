// Player plays a file twice with one engine, and calls mark before and after the
// second time, for scripts/estimate to find in a trace.
//
//	player GAME ENGINE FILE
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"runtime"

	"github.com/boardbench/boardbench/internal/games/game"
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: player GAME ENGINE FILE")
	}
	runtime.LockOSThread()
	engine, path := os.Args[2], os.Args[3]
	err := game.Builtin().With(os.Args[1],
		func(g *game.Stack) error { return play(g, engine, path) },
		func(g *game.King) error { return play(g, engine, path) })
	if err != nil {
		log.Fatal(err)
	}
}

func play[C, R any](g *game.Game[C, R], name, path string) error {
	ctx := context.Background()
	spec, specErr := g.Engine(name)
	cases, readErr := g.Read(ctx, path, func(warning string) { log.Print(warning) })
	if err := errors.Join(specErr, readErr); err != nil {
		return err
	}
	engine, out := spec.New(), make([]R, len(cases))
	warmUpErr := engine.Run(ctx, cases, out)
	mark()
	err := engine.Run(ctx, cases, out)
	mark()
	return errors.Join(warmUpErr, err)
}

//go:noinline
func mark() {}
