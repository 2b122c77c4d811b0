// Estimate compares the neon engines with the portable ones on arm64, without an
// arm64 machine. qemu records every instruction that an engine runs on a workload,
// and llvm-mca says how many cycles they would take.
//
//	go run ./scripts/estimate
//
// These are estimates: llvm-mca assumes that every load hits the first cache, that no
// branch is mispredicted, and that no load waits for a store. It needs
// qemu-aarch64-static and llvm-mca.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/scripts/internal/script"
)

var only = flag.String("only", "", "estimate only the workloads whose titles match this `regexp`")

// processors are the models that llvm-mca is asked about.
var processors = []string{"neoverse-n1", "apple-m1"}

type workload struct {
	title   string
	gen     string   // the arguments of "boardbench gen", the game first
	engines []string // neon last, after the portable engines that might be best
}

var (
	stackEngines = []string{"islands", "neon"}
	kingEngines  = []string{"table", "pairs", "neon"}

	workloads = []workload{
		{"newgame2, 32 endless boards", "newgame2 --family endless --count 32", stackEngines},
		{"newgame2, 512 random boards", "newgame2 --family random --count 512", stackEngines},
		{"king, 200,000 walls moves", "king --family walls --count 1 --moves 200000", kingEngines},
		{"king, 200,000 pushy moves", "king --family pushy --count 1 --moves 200000", kingEngines},
		{"king, 1,024 cases of 50 moves", "king --family random --count 1024 --moves 50", kingEngines},
	}
)

func main() { script.Main(run) }

func run(ctx context.Context, scratch string) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	boardbench, err := script.Build(ctx, "./cmd/boardbench", scratch, "boardbench")
	if err := errors.Join(err, os.Setenv("GOOS", "linux"), os.Setenv("GOARCH", "arm64")); err != nil {
		return err
	}
	player, err := script.Build(ctx, "./scripts/estimate/player", scratch, "player")
	if err != nil {
		return err
	}
	fmt.Print("| Work | Model | Best portable engine | Its cycles | `neon`'s | Times faster, estimated |\n")
	fmt.Print("|---|---|---|--:|--:|--:|\n")
	for _, w := range workloads {
		if !wanted.MatchString(w.title) {
			continue
		}
		input, err := os.Create(filepath.Join(scratch, "cases.in"))
		if err != nil {
			return err
		}
		err = script.Run(ctx, input, boardbench, strings.Fields("gen "+w.gen)...)
		if err := errors.Join(err, input.Close()); err != nil {
			return err
		}
		if err := w.estimate(ctx, player, input.Name()); err != nil {
			return err
		}
	}
	return nil
}

func (w workload) estimate(ctx context.Context, player, input string) error {
	cycles := map[string][]float64{} // by processor, for each engine
	for _, engine := range w.engines {
		t, err := record(ctx, player, strings.Fields(w.gen)[0], engine, input)
		if err != nil {
			return err
		}
		for _, processor := range processors {
			took, err := t.cycles(ctx, processor)
			if err != nil {
				return err
			}
			cycles[processor] = append(cycles[processor], took)
		}
	}
	for _, processor := range processors {
		portable, neon := cycles[processor][:len(w.engines)-1], cycles[processor][len(w.engines)-1]
		best := slices.Min(portable)
		fmt.Printf("| %s | %s | `%s` | %.0fk | %.0fk | %.1f |\n",
			w.title, processor, w.engines[slices.Index(portable, best)], best/1000, neon/1000, best/neon)
	}
	return nil
}
