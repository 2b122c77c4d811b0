package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/judge/pack"
)

type packCommand struct {
	Game string `arg:"" help:"newgame (17780), newgame2 (17837) or king (1063)."`
	Out  string `required:"" placeholder:"DIR" help:"The folder to write to."`
}

func (*packCommand) Help() string {
	return `Writes NN-name.in and NN-name.out, small cases first, and prints which case catches which mistake.

Example:

	boardbench pack newgame2 --out test`
}

func (c *packCommand) Run(e *env) error {
	if c.Out == "" {
		return errors.New("--out must name a folder")
	}
	return e.games.With(c.Game,
		func(g *game.Stack) error { return runPack(e, c, g, faults.Stack(game.RuleOf(g))) },
		func(g *game.King) error { return runPack(e, c, g, faults.King()) })
}

func runPack[C, R any](e *env, c *packCommand, g *game.Game[C, R], set faults.Set[C]) error {
	entries, err := pack.Load(e.ctx, g)
	if err != nil {
		return err
	}
	if err := pack.Write(e.ctx, g, entries, c.Out); err != nil {
		return err
	}
	e.printf("%-26s %-29s %s\n", "MISTAKE", "FIRST CAUGHT BY", "AND BY")
	caught := 0
	for i, catchers := range pack.Catchers(entries, set) {
		first := "none"
		if len(catchers) > 0 {
			first, catchers, caught = entries[catchers[0]].Name, catchers[1:], caught+1
		}
		e.printf("%s\n", strings.TrimSpace(fmt.Sprintf("%-26s %-29s %s", set.List[i].Name, first, caseNumbers(catchers))))
	}
	e.printf("\nWrote %d cases to %s. They catch %d of the %d known mistakes.\n", len(entries), c.Out, caught, len(set.List))
	return nil
}

// caseNumbers lists rising indexes as numbers from 1, with runs such as 07-12.
func caseNumbers(indexes []int) string {
	var runs []string
	for len(indexes) > 0 {
		n := 1
		for n < len(indexes) && indexes[n] == indexes[0]+n {
			n++
		}
		run := fmt.Sprintf("%02d", indexes[0]+1)
		if n > 1 {
			run += fmt.Sprintf("-%02d", indexes[0]+n)
		}
		runs, indexes = append(runs, run), indexes[n:]
	}
	return strings.Join(runs, " ")
}
