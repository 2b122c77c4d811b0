package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/measure/result"
)

const (
	tablePath = "gen/worst.txt"
	header    = "# Written by scripts/results: game, engine, family, size, pieces, stack, turns, moves.\n"
)

// storeWorstCases rewrites gen/worst.txt, which says what "gen --family worst-ENGINE" makes. For each
// engine it takes the workload on which a move took longest in the run that the folder holds.
// An engine that did not play in the run, such as one for another processor, keeps its row.
func storeWorstCases(folder string) error {
	summary, summaryErr := os.ReadFile(filepath.Join(folder, result.SummaryFile))
	old, tableErr := os.ReadFile(tablePath)
	if err := errors.Join(summaryErr, tableErr); err != nil {
		return err
	}
	table, err := updated(string(old), summary)
	if err != nil {
		return fmt.Errorf("%s: %w", folder, err)
	}
	return fileutil.Write(tablePath, []byte(table))
}

// updated returns the table with a new row for each worst case in the text of a summary.json.
func updated(table string, summaryJSON []byte) (string, error) {
	var summary struct {
		WorstCases []struct{ Game, Engine, Workload string } `json:"worst_cases"`
	}
	if err := json.Unmarshal(summaryJSON, &summary); err != nil {
		return "", err
	}
	if len(summary.WorstCases) == 0 {
		return "", errors.New("the run has no worst cases: make it with compare --worst --scale")
	}
	rows := map[string]string{} // by game and engine
	for line := range strings.Lines(table) {
		if fields := strings.Fields(line); len(fields) > 2 && fields[0] != "#" {
			rows[fields[0]+" "+fields[1]] = line
		}
	}
	for _, worst := range summary.WorstCases {
		recipes, err := workload.Of(game.Builtin(), worst.Game)
		if err != nil {
			return "", err
		}
		i := slices.IndexFunc(recipes, func(r workload.Recipe) bool { return r.Name == worst.Workload })
		if i < 0 {
			return "", fmt.Errorf("%s has no workload %s any more: make a new run", worst.Game, worst.Workload)
		}
		key, s := worst.Game+" "+worst.Engine, recipes[i].Shape
		rows[key] = fmt.Sprintln(key, recipes[i].Family, s.Size, s.Pieces, s.Stack, s.Turns, s.Moves)
	}
	return header + strings.Join(slices.Sorted(maps.Values(rows)), ""), nil
}
