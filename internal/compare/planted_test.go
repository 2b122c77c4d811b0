package compare_test

import (
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/compare"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/workspace"
	"github.com/boardbench/boardbench/internal/measure/gobench"
	"github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/testutil"
)

// plant adds a bounds check and an allocation, makes a function too large to inline, and moves every line.
// The allocation is once a case: one for each move would leave the other two lines too few samples to be named.
var plant = strings.NewReplacer(
	"steps[m&7]", "steps[m]",
	"	return now.king", "	last = &now\n	return now.king",
	"	return square&", "	if square > 1000 {\n		report(square)\n		report(-square)\n	}\n	return square&",
	"func Spec()", "var last *state\n\n//go:noinline\nfunc report(int) {}\n\nfunc Spec()",
)

func TestBaseNamesPlantedChanges(t *testing.T) {
	read := func(path ...string) string {
		text, err := os.ReadFile(filepath.Join(path...))
		require.NoError(t, err)
		return string(text)
	}
	root, err := filepath.Abs(filepath.Join("..", ".."))
	require.NoError(t, err)
	source, benchmark := read("testdata/planted/engine.go.txt"), read("testdata/planted/engine_test.go.txt")
	const file = "internal/x88/engine.go"
	repo := testutil.NewRepo(t)
	repo.Write("go.mod", fmt.Sprintf("module example.com/m\ngo 1.26.0\nrequire %s v0.0.0\nreplace %[1]s => %q\n",
		workspace.ModulePath, root))
	repo.Write("go.sum", read(root, "go.sum"))
	repo.Write("internal/x88/engine_test.go", benchmark)
	repo.Write(file, source)
	repo.Commit("Start")
	source = plant.Replace(source)
	repo.Write(file, source)
	place := func(text string) string {
		before, _, found := strings.Cut(source, text)
		require.True(t, found)
		return fmt.Sprintf("%s:%d", file, 1+strings.Count(before, "\n"))
	}
	want := []string{
		"new bounds check at " + place("steps[m]"),
		"new allocation at " + place("now := ") + " (moved to heap: now)",
		"lost inlining of x88.onBoard at " + place("if onBoard") + " (cost ",
	}

	subjects, err := compare.Subjects(game.Builtin(), []string{"king"})
	require.NoError(t, err)
	for name, run := range map[string]func(rounds.Options) (string, error){
		"bench": func(o rounds.Options) (string, error) {
			return gobench.Run(t.Context(), gobench.Options{
				Options: o, Packages: []string{"./..."}, Bench: ".", Base: "HEAD", Limit: time.Minute,
			})
		},
		"compare": func(o rounds.Options) (string, error) {
			return compare.Run(t.Context(), compare.Options{
				Options: o, Subjects: subjects, Packages: []string{"./internal/x88"}, Engines: []string{"x88"},
				Workloads: regexp.MustCompile("^random$"), Base: "HEAD",
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir, err := run(rounds.Options{
				Out: filepath.Join(t.TempDir(), "run"), Seed: 1, Layouts: 1, Time: time.Millisecond,
				Progress: io.Discard, Warn: func(string) {},
			})
			require.NoError(t, err)
			r, err := report.Read(dir, result.Undescribed)
			require.NoError(t, err)
			require.NoError(t, r.Write(t.Context(), dir))
			terminal := strings.Join(strings.Fields(r.Text()), " ")
			page := html.UnescapeString(read(dir, report.PageFile))
			for _, sentence := range want {
				assert.Contains(t, terminal, sentence)
				assert.Contains(t, page, sentence)
			}
			require.Len(t, r.Why, 1)
			assert.Len(t, r.Why[0].Changes, 3, "and nothing else")
			assert.Greater(t, r.Why[0].Blocks, r.Why[0].BaselineBlocks, "onBoard has one more")
			for _, f := range r.Groups[0].Flames {
				assert.Empty(t, f.Findings.Notes)
				assert.FileExists(t, filepath.Join(dir, f.Findings.Binary))
			}
		})
	}
}
