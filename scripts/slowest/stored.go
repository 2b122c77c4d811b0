package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/slowest"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
	"github.com/boardbench/boardbench/internal/rules"
)

const storeFolder = "internal/games/slowest"

// A storedCheck is a fresh hunt against one engine's stored case.
type storedCheck[C, R any] struct {
	*checker
	game   *game.Game[C, R]
	engine string
}

func checkStored[C, R any](ctx context.Context, c *checker, g *game.Game[C, R]) error {
	for _, spec := range g.Engines {
		if spec.Usable() == nil && c.only.MatchString(g.Name+"/"+spec.Name) {
			if err := (storedCheck[C, R]{c, g, spec.Name}).run(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s storedCheck[C, R]) name() string { return s.game.Name + "/" + s.engine }

func (s storedCheck[C, R]) path() string {
	return filepath.Join(storeFolder, slowest.Path(s.game.Name, s.engine))
}

func (s storedCheck[C, R]) run(ctx context.Context) error {
	const allowed = 1.25
	out, pool := filepath.Join(s.scratch, "out.in"), filepath.Join(s.scratch, "pool.in")
	stored, err := s.printed(ctx)
	if err == nil {
		err = os.WriteFile(out, stored, 0o600)
	}
	if err != nil {
		return err
	}
	command := []string{"hunt", s.game.Name, "--goal", "slowest=" + s.engine}
	command = append(command, "--seed", strconv.Itoa(*seed), "--time", huntTime.String())
	found, notes, err := s.boardbench(ctx, append(command, "--out", out, "--pool", pool)...)
	if err != nil {
		return err
	}
	score, err := numberIn(notes, scorePattern)
	if err != nil {
		return err
	}
	switch {
	case stored == nil:
		s.report(*store, s.name(), "%.2f times ordinary cases; none was stored", score)
	case bytes.Equal(found, stored):
		s.report(true, s.name(), "%.2f times ordinary cases, the stored case itself", score)
	default:
		versus, err := numberIn(notes, versusPattern)
		if err != nil {
			return err
		}
		s.report(versus <= allowed, s.name(), "%.2f times ordinary cases, %.2f times the stored case", score, versus)
	}
	kept, err := os.ReadFile(out)
	if err != nil || !*store || bytes.Equal(kept, stored) {
		return err
	}
	header := fmt.Sprintf("# command: boardbench %s\n# score: the %s\n",
		strings.Join(command, " "), regexp.MustCompile(summaryPattern).FindStringSubmatch(notes)[1])
	return s.store(ctx, header, found, pool)
}

// printed returns the stored case or batch as hunt printed it, or nil if there is none.
func (s storedCheck[C, R]) printed(ctx context.Context) ([]byte, error) {
	text := slowest.Text(s.game.Name, s.engine)
	batchAt := bytes.Index(text, []byte("# one batch\n"))
	if text == nil || batchAt >= 0 {
		return text[max(0, batchAt):], nil
	}
	cases, err := s.game.Read(ctx, s.path(), func(string) {})
	if err != nil {
		return nil, err
	}
	return s.game.AppendCase(&cases[0], nil), nil
}

// store writes a batch whole. Of a case's pool it keeps what the board's symmetries make a whole pool of.
func (s storedCheck[C, R]) store(ctx context.Context, header string, found []byte, poolPath string) error {
	const fewest = 32
	pool, err := s.game.Read(ctx, poolPath, func(string) {})
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(found, []byte("#")) {
		for i := 1; i < min(len(pool), max(fewest, len(pool)/rules.Symmetries)); i++ {
			found = s.game.AppendCase(&pool[i], found)
		}
	}
	isWorst, err := s.isWorseThanFamily(ctx, poolPath)
	if err != nil {
		return err
	}
	if isWorst {
		header += slowest.Replaces
	}
	s.report(true, s.name(), "stored; it replaces the worst-%s workload: %t", s.engine, isWorst)
	s.toStore[s.path()] = append([]byte(header), found...)
	return nil
}

// writeStore comes last, since each hunt would compile anew whatever embeds the files.
func (c *checker) writeStore() (err error) {
	for path, text := range c.toStore {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), fileutil.Write(path, text))
	}
	return err
}

// isWorseThanFamily reports whether a pool takes clearly longer for each move than the engine's worst-ENGINE family.
func (s storedCheck[C, R]) isWorseThanFamily(ctx context.Context, poolPath string) (bool, error) {
	const (
		margin = 1.1 // the two are not timed in the same rounds
		moves  = workload.FullLanes * 10_000
	)
	family, err := s.game.Family("worst-" + s.engine)
	if err != nil {
		return true, nil // it has none
	}
	shape := family.Shape
	count := max(2, min(4096, moves/(int64(shape.Moves)+int64(shape.Pieces)*min(shape.Turns, moves))))
	text, _, err := s.boardbench(ctx, "gen", s.game.Name, "--family", family.Name, "--count", fmt.Sprint(count))
	if err != nil {
		return false, err
	}
	familyPath := filepath.Join(s.scratch, "family.in")
	if err := os.WriteFile(familyPath, text, 0o600); err != nil {
		return false, err
	}
	familyTime, err := s.timePerMove(ctx, familyPath)
	if err != nil {
		return false, err
	}
	poolTime, err := s.timePerMove(ctx, poolPath)
	return poolTime > margin*familyTime, err
}

func (s storedCheck[C, R]) timePerMove(ctx context.Context, input string) (float64, error) {
	folder, err := os.MkdirTemp(s.scratch, "compare-")
	if err != nil {
		return 0, err
	}
	_, _, err = s.boardbench(ctx, "compare", s.game.Name, "--engines", s.engine, "--input", input,
		"--quick", "--layouts", "1", "--time", "200ms", "--no-profile", "--out", folder)
	if err != nil {
		return 0, err
	}
	run, err := result.Read(folder, nil)
	if err != nil {
		return 0, err
	}
	return stats.Median(run.Measurements[0].Series[0].Times()), nil
}
