package main

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/workspace"
)

type newCommand struct {
	Game string `arg:"" help:"newgame (17780), newgame2 (17837) or king (1063)."`
	Dir  string `arg:"" help:"The folder for the new package. Outside a module, it becomes one."`
}

func (*newCommand) Help() string {
	return `Example:

	boardbench new king myengine
	boardbench compare king --quick --package ./myengine`
}

func (c *newCommand) Run(e *env) error {
	engine, name := workspace.Scaffold{Dir: c.Dir, Version: version()}, ""
	err := e.games.With(c.Game,
		func(g *game.Stack) error {
			name, engine.Template, engine.Suite = g.Name, "stack", "NewGame2"
			if g.Rule == stack.BottomMoves {
				engine.Suite = "NewGame"
			}
			return nil
		},
		func(g *game.King) error {
			name, engine.Template, engine.Suite = g.Name, "king", "King"
			return nil
		})
	if err != nil {
		return err
	}
	paths, err := engine.Write(e.ctx)
	for _, path := range paths {
		e.printf("Wrote %s\n", asArgument(path))
	}
	if err == nil {
		e.printf("To check, time and profile it: boardbench compare %s --quick --package %s\n", name, asArgument(c.Dir))
	}
	return err
}
