package gen

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/rules"
)

// recordFiles has a folder for each game and a case file for each goal of hunt,
// which scripts/records.sh writes. Comments give the commands and the score.
//
//go:embed records
var recordFiles embed.FS

// readStored returns the cases of an embedded file. Without an error there is at least one.
func readStored[C any](ctx context.Context, syntax casefile.Syntax[C], files embed.FS, name string) ([]C, error) {
	text, err := files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	file, err := casefile.ReadAll(ctx, syntax, name, bytes.NewReader(text))
	return file.Cases, err
}

func readRecord[C any](ctx context.Context, syntax casefile.Syntax[C], name string) (c C, _ error) {
	cases, err := readStored(ctx, syntax, recordFiles, name)
	if err != nil {
		return c, err
	}
	return cases[0], nil
}

// records makes the family of a game's records. fit gives a record the shape.
func records[C any](game string, syntax casefile.Syntax[C], usual Shape, fit func(Shape, *C) error) Family[C] {
	folder := path.Join("records", game)
	files, _ := fs.ReadDir(recordFiles, folder) // every game has an embedded folder
	return Family[C]{
		Name: "records",
		About: fmt.Sprintf("The %d champions of hunt, whatever the seed; a higher count starts the list again",
			len(files)),
		Shape: usual,
		Fill: func(ctx context.Context, shape Shape, _ uint64, first int, cases []C) error {
			for i := range cases {
				record, err := readRecord(ctx, syntax, path.Join(folder, files[(first+i)%len(files)].Name()))
				if err != nil {
					return err
				}
				cases[i] = record
				if err := fit(shape, &cases[i]); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func stackRecords(game string) Family[stack.Case] {
	usual := judgeShape()
	usual.Turns = stack.MaxTurns
	return records(game, casefile.Stack(), usual, func(shape Shape, c *stack.Case) error {
		c.Stack, c.Turns = shape.Stack, min(c.Turns, shape.Turns)
		return checkRecordShape(shape)
	})
}

func kingRecords() Family[king.Case] {
	return records("king", casefile.King(), Shape{Moves: king.JudgeMaxMoves}, func(shape Shape, _ *king.Case) error {
		if shape.Moves != king.JudgeMaxMoves {
			return errors.New("the moves of a record cannot be changed")
		}
		return nil
	})
}

func checkRecordShape(shape Shape) error {
	if shape.Size != stack.JudgeMaxSize || shape.Pieces != stack.JudgeMaxPieces {
		return errors.New("the size and the pieces of a record cannot be changed")
	}
	return checkBoard(shape)
}

// variationsOf makes a Fill of distinct cases that all play as one record does: it
// is turned and mirrored, and the cells that no move looks at are painted anew.
func variationsOf(rule stack.Rule, game, goal string) fill[stack.Case] {
	return func(ctx context.Context, shape Shape, seed uint64, first int, cases []stack.Case) error {
		record, err := readRecord(ctx, casefile.Stack(), path.Join("records", game, goal+".in"))
		if err != nil {
			return err
		}
		used := rules.CellsInUse(rule, &record)
		return fillEach(checkRecordShape, func(shape Shape, random *rules.Random, c *stack.Case) {
			shape.Pieces = len(record.Pieces)
			shapeBoard(shape, c)
			uniform().paint(random, c.Cells)
			for cell, colour := range record.Cells {
				if used[cell] {
					c.Cells[cell] = colour
				}
			}
			copy(c.Pieces, record.Pieces)
			turnAtRandom(random, c)
		})(ctx, shape, seed, first, cases)
	}
}

// searchedFiles holds slowest/GAME/ENGINE.in: the judge-sized case on which hunt found that engine
// slowest, and then other cases that cause the same work. Comments give the command and the score.
//
//go:embed slowest
var searchedFiles embed.FS

// searched makes the family slowest-ENGINE of each file of a game. The cases come as they are
// stored, then in each of the board's other symmetries, and then the list starts again.
func searched[C any](game string, syntax casefile.Syntax[C], shape Shape,
	turn func(rules.Symmetry, *C), clone func(*C) C,
) (families []Family[C]) {
	folder := path.Join("slowest", game)
	files, _ := fs.ReadDir(searchedFiles, folder) // a new game has none
	for _, file := range files {
		engine := strings.TrimSuffix(file.Name(), ".in")
		fill := func(ctx context.Context, asked Shape, _ uint64, first int, cases []C) error {
			if asked != shape {
				return errors.New("the shape of a stored case cannot be changed")
			}
			stored, err := readStored(ctx, syntax, searchedFiles, path.Join(folder, file.Name()))
			if err != nil {
				return err
			}
			for i := range cases {
				index := first + i
				cases[i] = clone(&stored[index%len(stored)])
				turn(rules.Symmetry(index/len(stored)%rules.Symmetries), &cases[i])
			}
			return ctx.Err()
		}
		families = append(families, Family[C]{
			Name:  "slowest-" + engine,
			About: "The slowest case that hunt has found for " + engine + ", and others that cause the same work",
			Shape: shape, Against: engine, Fill: fill,
		})
	}
	return families
}

// worstTable says where a move costs each engine most. scripts/results writes it from the published run.
// A row is a game, an engine, a family, and that family's size, pieces, stack, turns and moves.
//
//go:embed worst.txt
var worstTable string

// worst makes the family worst-ENGINE for each of the game's rows in worstTable. It is one of the
// other families, under a new name and in the row's shape.
func worst[C any](game string, others []Family[C]) (families []Family[C]) {
	for line := range strings.Lines(worstTable) {
		row, ok := strings.CutPrefix(line, game+" ")
		if !ok {
			continue
		}
		var engine, source string
		var s Shape
		_, err := fmt.Sscan(row, &engine, &source, &s.Size, &s.Pieces, &s.Stack, &s.Turns, &s.Moves)
		i := slices.IndexFunc(others, func(f Family[C]) bool { return f.Name == source })
		if err != nil || i < 0 {
			continue // the tests then report that the engine has no worst case
		}
		families = append(families, Family[C]{
			Name:  "worst-" + engine,
			About: "Of all known cases, those on which a move takes " + engine + " longest: the family " + source,
			Shape: s, Fill: others[i].Fill, Write: others[i].Write,
		})
	}
	return families
}
