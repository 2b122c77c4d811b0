package main

import "github.com/boardbench/boardbench/internal/games/worker"

// workerCommand is the process in which engines are played where no worker can be built.
type workerCommand struct {
	Game string `arg:""`
}

func (c *workerCommand) Run(e *env) error { return worker.Main(e.games, c.Game) }
