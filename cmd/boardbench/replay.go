package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"runtime"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/judge/replay"
	"github.com/boardbench/boardbench/internal/ui/progress"
)

type replayCommand struct {
	Game    string   `arg:"" help:"newgame (17780), newgame2 (17837) or king (1063)."`
	File    string   `arg:"" optional:"" default:"-" help:"The case file; none, or -, for standard input."`
	HTML    string   `name:"html" placeholder:"OUT" help:"Write a web page to this file instead of text."`
	Turn    *int64   `placeholder:"T" help:"Show only this turn (for the king, move), or open the page at it."`
	Board   bool     `help:"Draw the board after each turn."`
	Case    *int     `placeholder:"N" help:"Which case of the file (default: all as text, the first as a page)."`
	Mistake []string `placeholder:"NAME" help:"Play with a mistake that pack lists; a page shows both games."`
}

func (*replayCommand) Help() string {
	return `As text, each move is one line that you can diff against your own debug prints.
The page is one file that works offline.

Examples:

	boardbench replay newgame2 case.in --board
	boardbench replay newgame2 case.in --html game.html --mistake turns-twice`
}

func (c *replayCommand) Run(e *env) error {
	return e.games.With(c.Game,
		func(g *game.Stack) error { return runReplay(e, c, g, replay.Stack(g.Rule)) },
		func(g *game.King) error { return runReplay(e, c, g, replay.King()) })
}

func runReplay[C, R any](e *env, c *replayCommand, g *game.Game[C, R], r replay.Game[C]) error {
	var turn int64
	var only int
	mistakes, err := r.Faults.Find(c.Mistake...)
	err = cmp.Or(takeFlag(&turn, c.Turn, "--turn", 1, stack.MaxTurns),
		takeFlag(&only, c.Case, "--case", 1, math.MaxInt32), err)
	if err != nil {
		return err
	}
	cases, err := g.Read(e.ctx, c.File, e.warn)
	switch {
	case err != nil:
		return err
	case only > len(cases):
		return fmt.Errorf("there is no case %d: the input has %d", only, len(cases))
	case only > 0:
		cases = cases[only-1 : only]
	}

	if c.HTML != "" {
		if len(cases) > 1 {
			e.notef("the input has %d cases; the page shows the first, and --case picks another", len(cases))
		}
		page := replay.PageOptions{
			Title: g.Name, Input: string(g.AppendCase(&cases[0], nil)), Turn: turn, Mistakes: mistakes,
		}
		return r.SavePage(e.ctx, &cases[0], page, c.File, c.HTML)
	}
	options := replay.TextOptions{Turn: turn, Board: c.Board, Colour: wantsColour(e), Mistakes: mistakes}
	for i := range cases {
		if len(cases) > 1 {
			e.printf("case=%d\n", i+1)
		}
		if err := r.Text(e.ctx, e.stdout, &cases[i], options); err != nil {
			return err
		}
	}
	return nil
}

func wantsColour(e *env) bool {
	// The old Windows console prints colour codes as text; the terminals that obey them set one of these.
	terminal := os.Getenv("WT_SESSION") + os.Getenv("TERM") + os.Getenv("TERM_PROGRAM")
	understood := runtime.GOOS != "windows" || terminal != ""
	return understood && progress.IsTerminal(e.stdout) && os.Getenv("NO_COLOR") == ""
}
