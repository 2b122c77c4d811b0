package hunt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/games/game"
)

// A recordFile is the file of --out. It may hold a record, from an earlier hunt or from one that runs
// beside this one. So nothing in it is replaced unless it was found for the same goal, and has been beaten.
type recordFile[C any] struct {
	path       string
	game, goal string
	syntax     casefile.Syntax[C]
	written    []byte // by this hunt, which may replace it freely
}

// A NotBeaten is the error that says why the file of --out stays as it is. Its text follows the file's name.
type NotBeaten string

func (n NotBeaten) Error() string { return string(n) }

// LeftAlone returns the NotBeaten for a file whose cases cannot be compared with the hunt's.
func LeftAlone(format string, args ...any) error {
	return NotBeaten("is left alone: " + fmt.Sprintf(format, args...))
}

// ErrOtherTerms is for a case that this hunt could go on from, but would not have printed as it is.
const ErrOtherTerms = NotBeaten("is left alone: its case has another size or turn limit than this hunt gives it")

// batchMark starts the text of a batch, and tells it from a user's own list of cases.
const batchMark = "# one batch\n"

// label returns the comment that says what the file's case was found for. The comment follows the
// case, so that a judge's program, which stops reading at the end of a case, can still be given the file.
func (f *recordFile[C]) label() string {
	return fmt.Sprintf("# found by: boardbench hunt %s --goal %s", f.game, f.goal)
}

// labelOf returns the game and the goal of the first hunt that a comment in the text names, as a label does,
// and as the commands at the top of the stored records do. The goal is empty if there is no such comment.
func labelOf(text []byte) (gameName, goal string) {
	command := regexp.MustCompile(`(?m)#.* hunt (?:(\S+) )?.*?--goal[ =](\S+)`).FindSubmatch(text)
	if command == nil {
		return "", ""
	}
	// The word may be a problem's number, or a flag, which leaves the game unknown.
	_ = game.Builtin().With(string(command[1]),
		func(g *game.Stack) error { gameName = g.Name; return nil },
		func(g *game.King) error { gameName = g.Name; return nil })
	return gameName, string(command[2])
}

// IsRecord reports whether the file at path says that a hunt found its case.
func IsRecord(path string) bool {
	text, _ := readRegular(path) // what cannot be read is no record
	_, goal := labelOf(text)
	return goal != ""
}

// check returns a NotBeaten if no result of this hunt could replace what the file holds now.
func (f *recordFile[C]) check(ctx context.Context) error {
	held, err := readRegular(f.path)
	if err == nil && len(bytes.TrimSpace(held)) > 0 {
		_, err = f.parse(ctx, held)
	}
	return err
}

// replace writes the text of a case or a batch to the file, if the file is empty or its cases are beaten.
func (f *recordFile[C]) replace(ctx context.Context, text []byte, beats Challenge[C]) error {
	text = slices.Concat(text, []byte(f.label()+"\n"))
	for {
		held, err := readRegular(f.path)
		if err != nil || bytes.Equal(held, text) {
			return err
		}
		if len(bytes.TrimSpace(held)) > 0 && !bytes.Equal(held, f.written) {
			cases, err := f.parse(ctx, held)
			if err == nil {
				err = beats(ctx, cases)
			}
			if err != nil {
				return err
			}
		}
		// Scoring can take long, so it is done outside the lock, and again if the file has changed.
		swapped, err := f.swap(ctx, held, text)
		if swapped || err != nil {
			return err
		}
	}
}

// readRegular returns nothing for a device or a pipe, which hold no record.
func readRegular(path string) ([]byte, error) {
	const largest = 1 << 24 // more than the text of anything that a hunt prints
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil || !info.Mode().IsRegular():
		return nil, err
	case info.Size() > largest:
		return nil, LeftAlone("it is too large to be the result of a hunt")
	}
	return os.ReadFile(path)
}

// parse returns the cases of the text, or a NotBeaten unless they are the result of a hunt like this one.
func (f *recordFile[C]) parse(ctx context.Context, text []byte) ([]C, error) {
	file, err := casefile.ReadAll(ctx, f.syntax, f.path, bytes.NewReader(text))
	gameName, goal := labelOf(text)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, LeftAlone("it is not a case of this game (%v)", err)
	case gameName != "" && gameName != f.game:
		return nil, LeftAlone("it is a record of the game %s", gameName)
	case goal != "" && goal != f.goal:
		return nil, LeftAlone("it is a record for the goal %q", goal)
	case len(file.Cases) != 1 && !bytes.HasPrefix(text, []byte(batchMark)):
		return nil, LeftAlone("it holds %d cases", len(file.Cases))
	case goal == "":
		return nil, LeftAlone("it does not say which goal its case was found for. "+
			"Name another --out or, if it was for this goal, add the line %q to it", f.label())
	}
	return file.Cases, nil
}

// swap writes text if the file still holds old. Every hunt does so under the same lock.
func (f *recordFile[C]) swap(ctx context.Context, old, text []byte) (bool, error) {
	target, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		target = f.path // it is yet to be made
	}
	unlock, err := fileutil.LockFolder(ctx, filepath.Dir(target))
	if err != nil {
		return false, fmt.Errorf("cannot write %s: %w", f.path, err)
	}
	defer unlock()
	held, err := readRegular(f.path)
	if err != nil || !bytes.Equal(held, old) {
		return false, err
	}
	f.written = text
	return true, fileutil.Write(f.path, text)
}
