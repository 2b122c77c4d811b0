// Slowest checks the goal slowest of hunt, and stores what it finds. Run it from the
// root of the checkout, on an idle machine:
//
//	go run ./scripts/slowest [-store] [-time 30s] [-only REGEXP]
//
// It first has hunt drive five engines, each with a planted slow path, to ten times their
// ordinary time. It then hunts afresh against every engine, and fails if that beats the
// engine's stored case by more than a quarter.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"time"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/scripts/internal/script"
)

var (
	store    = flag.Bool("store", false, "store each case that beats the stored one")
	huntTime = flag.Duration("time", 30*time.Second, "the length of a hunt against a stored case")
	seed     = flag.Int("seed", 1, "the seed of the hunts")
	only     = flag.String("only", "", "check only what this regular expression finds in planted/NAME or GAME/ENGINE")
)

type checker struct {
	program, scratch string
	only             *regexp.Regexp
	toStore          map[string][]byte // by path
	missed           bool
}

func main() { script.Main(run) }

func run(ctx context.Context, scratch string) (err error) {
	c := &checker{scratch: scratch, toStore: map[string][]byte{}}
	defer func() { err = errors.Join(err, c.writeStore()) }()
	c.only, err = regexp.Compile(*only)
	if err != nil {
		return err
	}
	c.program, err = script.Build(ctx, "./cmd/boardbench", scratch, "boardbench")
	if err != nil {
		return err
	}
	if err := c.checkPlanted(ctx); err != nil {
		return err
	}
	for _, name := range game.Names() {
		err := game.Builtin().With(name,
			func(g *game.Stack) error { return checkStored(ctx, c, g) },
			func(g *game.King) error { return checkStored(ctx, c, g) })
		if err != nil {
			return err
		}
	}
	if c.missed {
		return script.ErrMissed
	}
	return nil
}

func (c *checker) report(holds bool, name, format string, args ...any) {
	verdict := "ok"
	if !holds {
		verdict, c.missed = "MISSED", true
	}
	fmt.Printf("%-6s %-18s %s\n", verdict, name, fmt.Sprintf(format, args...))
}

// boardbench returns standard output and standard error.
func (c *checker) boardbench(ctx context.Context, arguments ...string) (output []byte, notes string, err error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, c.program, arguments...)
	command.Stderr = &stderr
	output, err = command.Output()
	if err != nil {
		err = fmt.Errorf("boardbench %q: %w\n%s", arguments, err, &stderr)
	}
	return output, stderr.String(), err
}

// numberIn returns the number that the pattern's group finds in hunt's notes.
func numberIn(notes, pattern string) (float64, error) {
	found := regexp.MustCompile(pattern).FindStringSubmatch(notes)
	if found == nil {
		return 0, fmt.Errorf("expected %q in what hunt says:\n%s", pattern, notes)
	}
	return strconv.ParseFloat(found[1], 64)
}

const (
	scorePattern   = `([0-9.]+) times as long`
	lowEndPattern  = `interval ([0-9.]+) to`
	versusPattern  = `the new one scores ([0-9.]+) times`
	summaryPattern = `the best (.*) \(`
)
