package gobench

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/blocks"
	"github.com/boardbench/boardbench/internal/measure/profiling"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// fewest is the fewest iterations at which a benchmark runs its set-up as often as for any more.
const fewest = 2

// output runs a benchmark, and returns the file that it writes for the given flag, and its iterations.
func (a *arena) output(ctx context.Context, c *rounds.Contender, binary, benchtime, flag string,
	more ...string,
) (data []byte, iterations int64, err error) {
	dir, err := os.MkdirTemp(a.Scratch, "output-")
	if err != nil {
		return nil, 0, err
	}
	file := filepath.Join(dir, "output")
	sample, err := a.run(ctx, c, binary, benchtime, append(more, flag+"="+file)...)
	if err != nil {
		return nil, 0, err
	}
	data, _ = os.ReadFile(file) // a TestMain may have ignored the flag; the reader of nothing says so
	return data, int64(sample.Ops), nil
}

// Record has package testing profile the benchmark.
func (a *arena) Record(ctx context.Context, t *rounds.Trial, c *rounds.Contender, mode profiling.Mode,
	length time.Duration,
) (raw profiling.Raw, err error) {
	flags := []string{"-test.cpuprofile"}
	if mode == profiling.Alloc {
		flags = []string{"-test.memprofile", "-test.memprofilerate=1"}
		raw.Frame = "testing.(*B).run"
		length /= 10
	}
	iterations := int(math.Ceil(float64(length) / t.Typical(&c.Series, result.TimeUnit)))
	raw.Harness = "testing.(*B).run"
	raw.Data, raw.Work, err = a.output(ctx, c, c.Program.Path, a.benchmarkOf(c).benchtime(iterations), flags[0], flags[1:]...)
	return raw, err
}

func (*arena) BuildCounting(ctx context.Context, c *rounds.Contender, packages []string, out string) error {
	return c.Program.Target.Build(ctx, out, append(blocks.BuildFlags(packages...), "-ldflags=-w")...)
}

// CountBlocks takes the difference of two runs, which leaves out the set-up. All the contenders of a trial run
// the same iterations, since those need not be alike. A third run shows whether the count can be repeated.
func (a *arena) CountBlocks(ctx context.Context, t *rounds.Trial, c *rounds.Contender, counting string,
) (float64, error) {
	const tolerance = 0.002
	extra := 1000
	for _, other := range t.Contenders {
		for extra > 1 && float64(extra)*t.Typical(&other.Series, result.TimeUnit) > float64(10*time.Millisecond) {
			extra /= 10
		}
	}
	var counts [3]float64
	for i, iterations := range [...]int{fewest, fewest + extra, fewest + extra} {
		text, _, err := a.output(ctx, c, counting, exactCount(iterations), "-test.coverprofile")
		if err != nil {
			return 0, err
		}
		counts[i] = sumCounts(string(text))
	}
	difference := counts[1] - counts[0]
	if difference < 0 || math.Abs(counts[2]-counts[1]) > tolerance*difference {
		return 0, errors.New("their number changes from run to run")
	}
	return difference / float64(extra), nil
}

// sumCounts adds up a coverage profile, in which each block's line ends with its count.
func sumCounts(profile string) (sum float64) {
	for line := range strings.SplitSeq(profile, "\n") {
		count, _ := strconv.ParseFloat(line[strings.LastIndex(line, " ")+1:], 64) // 0 for the heading
		sum += count
	}
	return sum
}
