package main

import (
	"encoding/json"
	"fmt"
	"text/tabwriter"

	"github.com/boardbench/boardbench/internal/games/game"
)

type enginesCommand struct {
	Game string `arg:"" optional:"" help:"newgame (17780), newgame2 (17837) or king (1063); all by default."`
	JSON bool   `help:"Print an array of {game, name, idea, available}."`

	rows []engineRow
}

type engineRow struct {
	Game      string `json:"game"`
	Name      string `json:"name"`
	Idea      string `json:"idea"`
	Available bool   `json:"available"`

	missing error
}

func (*enginesCommand) Help() string {
	return "Example:\n\n\tboardbench engines newgame2"
}

func (c *enginesCommand) Run(e *env) error {
	for _, name := range namedOrAllGames(c.Game) {
		if err := forGame(e, c, name, listEngines, listEngines); err != nil {
			return err
		}
	}
	if c.JSON {
		encoder := json.NewEncoder(e.stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(c.rows)
	}
	table := tabwriter.NewWriter(e.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "GAME\tENGINE\tIDEA")
	for _, row := range c.rows {
		if !row.Available {
			row.Idea += fmt.Sprintf(" (not available: %v)", row.missing)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", row.Game, row.Name, row.Idea)
	}
	return table.Flush()
}

func listEngines[C, R any](_ *env, c *enginesCommand, g *game.Game[C, R]) error {
	for _, spec := range g.Engines {
		missing := spec.Usable()
		c.rows = append(c.rows, engineRow{g.Name, spec.Name, spec.Idea, missing == nil, missing})
	}
	return nil
}

func namedOrAllGames(name string) []string {
	if name == "" {
		return game.Names()
	}
	return []string{name}
}
