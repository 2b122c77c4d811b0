package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/judge/replay"
)

// UsualFolder is the default of --out.
const UsualFolder = "boardbench-check"

// Saved says where a counterexample went. Each path lacks its extension.
type Saved struct {
	Path    string
	NoPage  error  // why there is no replay page, if there is none
	Earlier string // where the counterexample that was there before has been moved, if any
}

// Save writes the failure to dir as counterexample.in, .out and .html.
func (ch *Checker[C, R]) Save(ctx context.Context, e Explanation[C], dir string) (Saved, error) {
	const stem = "counterexample"
	t := e.Failure
	input := ch.Game.AppendCase(&t.Case, nil)
	answer := strings.ReplaceAll(cmp.Or(t.ByRules, t.Expected), " ", "\n") + "\n"
	files := []fileutil.File{{Name: stem + ".out", Data: []byte(answer)}, {Name: stem + ".in", Data: input}}
	saved := Saved{Path: filepath.Join(dir, stem)}
	output := block("Standard output", t.Stdout, 200) + block("Standard error", t.Stderr, 200)
	page, err := ch.replay.Page(ctx, &t.Case, replay.PageOptions{
		Title: "A counterexample for " + ch.Game.Name, Input: string(input),
		Expected: t.Expected, Printed: t.Outcome(), Output: output,
		Hints: e.Hints(), Mistakes: e.Mistakes,
	})
	saved.NoPage = err
	if err == nil {
		files = append(files, fileutil.File{Name: stem + ".html", Data: page})
	}
	// A folder that the user has chosen and made may hold files that belong in git.
	ignore := filepath.Join(dir, ".gitignore")
	if !exists(dir) || filepath.Base(dir) == UsualFolder && !exists(ignore) {
		files = append(files, fileutil.File{Name: ".gitignore", Data: []byte("*\n")})
	}
	err = fileutil.AddFiles(ctx, dir, files, func() (err error) {
		before, readErr := os.ReadFile(saved.Path + ".in")
		if readErr == nil && !bytes.Equal(before, input) {
			saved.Earlier, err = moveAside(saved.Path)
		}
		return err
	})
	return saved, err
}

// moveAside renames the files of a counterexample to the first free earlier-N.
func moveAside(stem string) (string, error) {
	extensions := []string{".in", ".out", ".html"}
	for n := 1; ; n++ {
		aside := filepath.Join(filepath.Dir(stem), fmt.Sprintf("earlier-%d", n))
		taken := func(ext string) bool { return exists(aside + ext) }
		if slices.ContainsFunc(extensions, taken) {
			continue
		}
		for _, ext := range extensions {
			err := os.Rename(stem+ext, aside+ext)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return "", fmt.Errorf("cannot move the earlier counterexample aside: %w", err)
			}
		}
		return aside, nil
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
