package gen

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"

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

func readRecord[C any](ctx context.Context, syntax casefile.Syntax[C], name string) (c C, _ error) {
	text, err := recordFiles.ReadFile(name)
	if err != nil {
		return c, err
	}
	file, err := casefile.ReadAll(ctx, syntax, name, bytes.NewReader(text))
	if err != nil {
		return c, err
	}
	return file.Cases[0], nil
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
