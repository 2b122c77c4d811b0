package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/ui/progress"
)

type genCommand struct {
	Game   string `arg:"" optional:"" help:"newgame (17780), newgame2 (17837) or king (1063)."`
	Family string `default:"random" placeholder:"NAME" help:"The family of cases (default: random)."`
	List   bool   `help:"Explain each family."`
	Seed   uint64 `default:"1" placeholder:"S" help:"The same seed gives the same bytes on every machine (default: 1)."`
	Count  *int   `placeholder:"C" help:"How many cases (default: 1)."`
	Size   *int   `placeholder:"N" help:"The board's size."`
	Pieces *int   `placeholder:"K" help:"The number of pieces."`
	Stack  *int   `placeholder:"H" help:"The stack height that ends a game."`
	Turns  *int64 `placeholder:"T" help:"The turn limit."`
	Moves  *int   `placeholder:"M" help:"The number of king moves."`
}

func (*genCommand) Help() string {
	return `Examples:

	boardbench gen --list
	boardbench gen newgame2 --family endless --count 1000 > endless.in
	boardbench gen king --family pushy --moves 1000000 --seed 7 > long.in`
}

func (c *genCommand) Run(e *env) error {
	if c.List {
		for _, name := range namedOrAllGames(c.Game) {
			if err := forGame(e, c, name, listFamilies, listFamilies); err != nil {
				return err
			}
		}
		return nil
	}
	if c.Game == "" {
		return errors.New("gen needs a game, or --list")
	}
	return forGame(e, c, c.Game, runGen, runGen)
}

func listFamilies[C, R any](e *env, _ *genCommand, g *game.Game[C, R]) error {
	for _, family := range g.Families {
		e.printf("%s --family %s (%s)\n    %s\n", g.Name, family.Name, game.ShapeFlags(family.Shape), family.About)
	}
	return nil
}

func runGen[C, R any](e *env, c *genCommand, g *game.Game[C, R]) error {
	family, err := g.Family(c.Family)
	if err != nil {
		return err
	}
	isStacking := g.Override != nil
	switch {
	case isStacking && c.Moves != nil:
		return fmt.Errorf("%s has no --moves; it has --size, --pieces, --stack and --turns", g.Name)
	case !isStacking && (c.Size != nil || c.Pieces != nil || c.Stack != nil || c.Turns != nil):
		return fmt.Errorf("%s has no --size, --pieces, --stack or --turns; it has --moves", g.Name)
	}
	shape, count := family.Shape, 1
	err = errors.Join(
		takeFlag(&count, c.Count, "--count", 1, math.MaxInt32),
		takeFlag(&shape.Size, c.Size, "--size", 1, stack.MaxSize),
		takeFlag(&shape.Pieces, c.Pieces, "--pieces", 1, stack.MaxPieces),
		takeFlag(&shape.Stack, c.Stack, "--stack", stack.MinStack, stack.MaxStack),
		takeFlag(&shape.Turns, c.Turns, "--turns", 1, stack.MaxTurns),
		takeFlag(&shape.Moves, c.Moves, "--moves", 0, king.MaxMoves))
	if err != nil {
		return err
	}

	bar := progress.Start(e.stderr, "generating", int64(count))
	defer bar.Stop()
	out := bar.Around(e.stdout)
	return g.Generate(e.ctx, family, shape, c.Seed, count, func(text []byte, cases int) error {
		bar.Add(int64(cases))
		_, err := out.Write(text)
		return err
	})
}
