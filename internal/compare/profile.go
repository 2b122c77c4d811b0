package compare

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/blocks"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/worker"
)

// Profile takes a process for each profile, since allocation profiles add up.
func (a engineArena) Profile(ctx context.Context, t *rounds.Trial, c *rounds.Contender, job rounds.Job,
	mode rounds.Mode, length time.Duration,
) (rounds.Raw, error) {
	process, err := worker.Start(ctx, c.Program.Path, t.Group, a.pool.slice(0, job.Count), a.Seed)
	if err != nil {
		return rounds.Raw{}, err
	}
	defer process.Close()
	reply, err := process.Profile(workerJob(t, c, job), worker.Mode(mode), length)
	moves := max(1, a.pool.Moves(0, job.Count)) * int64(reply.Passes)
	return rounds.Raw{Data: reply.Profile, Moves: moves, Harness: process.Harness, Frame: worker.PlayFrame}, err
}

// isPlumbing reports whether a package of a worker is surely no part of an engine. Counters there would
// take long to compile, and the harness's blocks would count as the engine's.
func isPlumbing(importPath string) bool {
	prefixes := []string{
		ModulePath + "/internal/measure/", ModulePath + "/internal/games/", ModulePath + "/gen",
		"golang.org/x/sys/", "golang.org/x/text/", "golang.org/x/perf/", "github.com/aclements/go-moremath/",
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(importPath, prefix) })
}

func (engineArena) BuildCounting(ctx context.Context, c *rounds.Contender, packages []string, out string) error {
	if !slices.Contains(packages, ModulePath+"/internal/measure/blocks") {
		return errors.New("this revision of boardbench cannot count them")
	}
	packages = slices.DeleteFunc(slices.Clone(packages), isPlumbing)
	target := *c.Program.Target
	// The main package needs counters, and go cannot put them in a file that exists only in an overlay.
	// So the generated one becomes a library, which may still import the module's internal packages.
	for file, text := range target.Overlay {
		library := packages[len(packages)-1]
		asLibrary := strings.NewReplacer("package main", "package "+path.Base(library), "func main()", "func Main()")
		target.Overlay = map[string]string{file: asLibrary.Replace(text)}
		target.Package = filepath.Join(filepath.Dir(out), "main.go")
		packages[len(packages)-1] = "command-line-arguments"
		main := fmt.Sprintf("package main\nimport worker %q\nfunc main() { worker.Main() }\n", library)
		if err := os.WriteFile(target.Package, []byte(main), 0o600); err != nil {
			return err
		}
	}
	return target.Build(ctx, out, append(blocks.BuildFlags(packages...), "-ldflags=-w")...)
}

// CountBlocks plays the same first cases for all the contenders of a trial.
func (a engineArena) CountBlocks(ctx context.Context, t *rounds.Trial, c *rounds.Contender, counting string,
) (float64, error) {
	const mostCases = 128 // which nearly every plan has in a slice, so that runs agree
	cases := min(t.Slice, mostCases)
	process, err := worker.Start(ctx, counting, t.Group, a.pool.slice(0, cases), a.Seed)
	if err != nil {
		return 0, err
	}
	defer process.Close()
	reply, err := process.Count(workerJob(t, c, rounds.Job{Count: cases, Passes: 1}))
	return float64(reply.Blocks) / float64(cases), err
}
