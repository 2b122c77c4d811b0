package main

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// salt returns code that nothing times. Each amount of it gives a build other layouts, so that
// the checks do not rest on the luck of one set.
func salt(packageName string, amount int) string {
	text := "package " + packageName + "\n\nvar salt []func() int\n\nfunc init() {\n"
	for i := range amount + 1 {
		text += fmt.Sprintf("\tsalt = append(salt, func() int { return %d })\n", i)
	}
	return text + "}\n"
}

func quick() string { return fmt.Sprint("--quick=", !*thorough) }

// timeForKernels lets each of the twenty benchmarks have the rounds that it would get alone.
func timeForKernels() string {
	if *thorough {
		return "150s"
	}
	return "45s"
}

// copiedEngines sets each portable king engine against an exact copy, two at a time: with more,
// the correction for their number would widen the intervals and make the check easier.
func (l *lab) copiedEngines(ctx context.Context, t *tally) error {
	originals := []string{"grid", "bitboard", "table"}
	args := []string{"compare", "king", "--workloads", ".", "--layouts", "16", quick()}
	for _, name := range originals {
		folder := filepath.Join(l.repository, "engines", "king", name)
		if err := cmp.Or(os.RemoveAll(folder+"copy"), os.CopyFS(folder+"copy", os.DirFS(folder))); err != nil {
			return err
		}
		args = append(args, "--package", folder+"copy")
	}
	for run := 0; !t.isFull(); run++ {
		if err := l.write("engines/king/gridcopy/salt.go", salt("grid", run/len(originals))); err != nil {
			return err
		}
		name := originals[run%len(originals)]
		choice := []string{"--engines", name + "," + name + "." + name, "--seed", fmt.Sprint(run + 1)}
		if err := l.measure(ctx, t, slices.Concat(args, choice)...); err != nil {
			return err
		}
	}
	return nil
}

var (
	//go:embed testdata/kernels.go.txt
	kernels string
	//go:embed testdata/kernels_test.go.txt
	kernelBenchmarks string
)

// movedCode compares a package of small hot loops with itself, after its functions were shuffled.
func (l *lab) movedCode(ctx context.Context, t *tally) error {
	err := cmp.Or(l.write("kernels/kernels.go", kernels), l.write("kernels/kernels_test.go", kernelBenchmarks),
		l.commit(ctx))
	for run := uint64(1); err == nil && !t.isFull(); run++ {
		parts := strings.Split(kernels, "\n\n")
		functions := parts[1:]
		rand.New(rand.NewPCG(run, 0)).Shuffle(len(functions), reflect.Swapper(functions))
		if err = l.write("kernels/kernels.go", strings.Join(parts, "\n\n")); err == nil {
			err = l.measure(ctx, t, "bench", "./kernels", "--base", "HEAD", quick(), "--time", timeForKernels())
		}
	}
	return err
}
