// Package pack holds, for each game, judge-valid cases that catch wrong solutions: 40 that are chosen
// to catch the most mistakes, and then one that ends on each cell of the largest board. A game has
// only one ending, so no fewer cases could catch every program that goes wrong on one cell.
// scripts/pack makes both kinds.
package pack

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/judge/faults"
)

// GAME.txt holds a game's chosen cases, small ones first, and GAME-endings.txt its endings.
// Each case is under a comment that names it.
//
//go:embed data/*.txt
var data embed.FS

// An Entry is one case of a pack.
type Entry[C any] struct {
	Name string // such as "03-onto-white"
	Case C
}

// Chosen is how many cases of a pack come before its endings.
const Chosen = 40

// Load returns a game's pack. The endings all have the number after the last chosen
// case, so that the names sort in the order of the pack.
func Load[C, R any](ctx context.Context, g *game.Game[C, R]) ([]Entry[C], error) {
	chosen, chosenErr := read(ctx, g, "data/"+g.Name+".txt")
	endings, endingsErr := read(ctx, g, "data/"+g.Name+"-endings.txt")
	entries := append(chosen, endings...)
	for i := range entries {
		entries[i].Name = fmt.Sprintf("%02d-%s", min(i, Chosen)+1, entries[i].Name)
	}
	return entries, errors.Join(chosenErr, endingsErr)
}

func read[C, R any](ctx context.Context, g *game.Game[C, R], path string) ([]Entry[C], error) {
	text, err := data.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := casefile.ReadAll(ctx, g.Syntax, path, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	var entries []Entry[C]
	for line := range strings.Lines(string(text)) {
		name, named := strings.CutPrefix(strings.TrimSpace(line), "# ")
		if named {
			entries = append(entries, Entry[C]{name, file.Cases[len(entries)]})
		}
	}
	return entries, nil
}

// Catches returns a table of the entries that catch each fault of the set, and how many faults are caught.
func Catches[C any](entries []Entry[C], set faults.Set[C]) (table string, caught int) {
	row := func(mistake, first, others string) {
		table += strings.TrimSpace(fmt.Sprintf("%-26s %-29s %s", mistake, first, others)) + "\n"
	}
	row("MISTAKE", "FIRST CAUGHT BY", "AND BY")
	for _, fault := range set.List {
		var catchers []int
		for i := range entries {
			if set.Shows(&entries[i].Case, fault) {
				catchers = append(catchers, i)
			}
		}
		if len(catchers) == 0 {
			row(fault.Name, "none", "")
			continue
		}
		row(fault.Name, entries[catchers[0]].Name, caseNumbers(catchers[1:]))
		caught++
	}
	return table, caught
}

// caseNumbers lists rising indexes as numbers from 1, with runs such as 07-12.
func caseNumbers(indexes []int) (list string) {
	for _, i := range indexes {
		switch {
		case !slices.Contains(indexes, i-1):
			list += fmt.Sprintf(" %02d", i+1)
		case !slices.Contains(indexes, i+1):
			list += fmt.Sprintf("-%02d", i+1)
		}
	}
	return strings.TrimSpace(list)
}

// Write saves the entries in dir as NN-name.in and NN-name.out. It refuses a
// folder that has other files named in that way, such as another game's pack.
func Write[C, R any](ctx context.Context, g *game.Game[C, R], entries []Entry[C], dir string) error {
	var files []fileutil.File
	engine, result := g.Reference().New(), make([]R, 1)
	for _, entry := range entries {
		if err := engine.Run(ctx, []C{entry.Case}, result); err != nil {
			return err
		}
		files = append(files, // the answer first, so that no input is ever without one
			fileutil.File{Name: entry.Name + ".out", Data: g.AppendAnswer(&result[0], nil)},
			fileutil.File{Name: entry.Name + ".in", Data: g.AppendCase(&entry.Case, nil)})
	}
	return fileutil.AddFiles(ctx, dir, files, func() error { return refuseOthers(dir, files) })
}

func refuseOthers(dir string, files []fileutil.File) error {
	present, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	numbered := regexp.MustCompile(`^\d\d-.*\.(in|out)$`)
	for _, entry := range present {
		if !numbered.MatchString(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		same := func(f fileutil.File) bool { return f.Name == entry.Name() && bytes.Equal(f.Data, text) }
		if !slices.ContainsFunc(files, same) {
			return fmt.Errorf("%s is not from this pack, and would be lost or mixed with it: "+
				"remove it, or choose another --out", path)
		}
	}
	return nil
}
