package main

import (
	"github.com/boardbench/boardbench/internal/games/game"
)

// workerCommand is the fresh process in which compare and profile play engines.
// "compare --base" runs it in other revisions, so its arguments must not change.
type workerCommand struct {
	Game string `arg:""`
}

func (c *workerCommand) Run(e *env) error { return forGame(e, c, c.Game, runWorker, runWorker) }

func runWorker[C, R any](e *env, _ *workerCommand, g *game.Game[C, R]) error {
	return g.Serve(e.ctx, e.stdin, e.stdout)
}
