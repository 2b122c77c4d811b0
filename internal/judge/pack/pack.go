// Package pack holds, for each game, the 40 judge-valid cases that catch the
// most wrong solutions. Package build chooses them.
package pack

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/fileutil/folder"
	"github.com/boardbench/boardbench/internal/games/casefile"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/judge/faults"
)

// Each file is a game's cases, small ones first, each under a comment that names it.
//
//go:embed data/*.txt
var data embed.FS

// An Entry is one case of a pack.
type Entry[C any] struct {
	Name string // such as "03-onto-white"
	Case C
}

// Load returns a game's pack.
func Load[C, R any](ctx context.Context, g *game.Game[C, R]) ([]Entry[C], error) {
	path := "data/" + g.Name + ".txt"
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
		if name, named := strings.CutPrefix(strings.TrimSpace(line), "# "); named {
			entries = append(entries, Entry[C]{fmt.Sprintf("%02d-%s", len(entries)+1, name), file.Cases[len(entries)]})
		}
	}
	return entries, nil
}

// Catchers returns, for each fault of the set, the indexes of the entries that catch it.
func Catchers[C any](entries []Entry[C], set faults.Set[C]) [][]int {
	catchers := make([][]int, len(set.List))
	for i := range entries {
		c := &entries[i].Case
		right := set.Answer(c)
		for f, fault := range set.List {
			if set.Answer(c, fault) != right {
				catchers[f] = append(catchers[f], i)
			}
		}
	}
	return catchers
}

// Write saves the entries in dir as NN-name.in and NN-name.out. It refuses a
// folder that has other files named in that way, such as another game's pack.
func Write[C, R any](ctx context.Context, g *game.Game[C, R], entries []Entry[C], dir string) error {
	var files []folder.File
	engine, result := g.Reference().New(), make([]R, 1)
	for _, entry := range entries {
		if err := engine.Run(ctx, []C{entry.Case}, result); err != nil {
			return err
		}
		files = append(files, // the answer first, so that no input is ever without one
			folder.File{Name: entry.Name + ".out", Data: g.AppendAnswer(&result[0], nil)},
			folder.File{Name: entry.Name + ".in", Data: g.AppendCase(&entry.Case, nil)})
	}
	return folder.Add(ctx, dir, files, func() error { return refuseOthers(dir, files) })
}

func refuseOthers(dir string, files []folder.File) error {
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
		if !slices.ContainsFunc(files, func(f folder.File) bool { return f.Name == entry.Name() && bytes.Equal(f.Data, text) }) {
			return fmt.Errorf("%s is not from this pack, and would be lost or mixed with it: remove it, or choose another --out", path)
		}
	}
	return nil
}
