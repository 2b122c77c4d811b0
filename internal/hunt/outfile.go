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

	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/fileutil"
)

// An outFile is the file of --out. It may hold a record, from an earlier hunt or from
// one that runs beside this one, so nothing in it is replaced that has not been beaten.
type outFile[C any] struct {
	path    string
	goal    string
	syntax  casefile.Syntax[C]
	written []byte // by this hunt, which may replace it freely
}

// A notBeaten is the error that says why the file is left alone. It follows the file's name.
type notBeaten string

func (n notBeaten) Error() string { return string(n) }

func leftAlone(format string, args ...any) error {
	return notBeaten("is left alone: " + fmt.Sprintf(format, args...))
}

// batchMark starts the text of a batch, and tells it from a user's own list of cases.
const batchMark = "# one batch\n"

// replace writes text to the file, if that is empty or beats returns nil for its cases.
// They are one case, or one batch.
func (f *outFile[C]) replace(ctx context.Context, text []byte, beats func(held []C) error) error {
	for {
		held, err := f.read()
		if err != nil || bytes.Equal(held, text) {
			return err
		}
		if len(bytes.TrimSpace(held)) > 0 && !bytes.Equal(held, f.written) {
			cases, err := f.parse(ctx, held)
			if err == nil {
				err = beats(cases)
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

// read returns nothing for a device or a pipe, which hold no record.
func (f *outFile[C]) read() ([]byte, error) {
	const largest = 1 << 24 // more than the text of anything that a hunt prints
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil || !info.Mode().IsRegular():
		return nil, err
	case info.Size() > largest:
		return nil, leftAlone("it is too large to be the result of a hunt")
	}
	return os.ReadFile(f.path)
}

func (f *outFile[C]) parse(ctx context.Context, text []byte) ([]C, error) {
	file, err := casefile.ReadAll(ctx, f.syntax, f.path, bytes.NewReader(text))
	// A stored record names the command that found it.
	command := regexp.MustCompile(`(?m)^#.* hunt .*--goal (\S+)`).FindSubmatch(text)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, leftAlone("it is not a case of this game (%v)", err)
	case command != nil && string(command[1]) != f.goal:
		return nil, leftAlone("it is a record for the goal %q", command[1])
	case len(file.Cases) != 1 && !bytes.HasPrefix(text, []byte(batchMark)):
		return nil, leftAlone("it holds %d cases", len(file.Cases))
	}
	return file.Cases, nil
}

// swap writes text if the file still holds old. Every hunt does so under the same lock.
func (f *outFile[C]) swap(ctx context.Context, old, text []byte) (bool, error) {
	target, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		target = f.path // it is yet to be made
	}
	unlock, err := fileutil.LockFolder(ctx, filepath.Dir(target))
	if err != nil {
		return false, fmt.Errorf("cannot write %s: %w", f.path, err)
	}
	defer unlock()
	held, err := f.read()
	if err != nil || !bytes.Equal(held, old) {
		return false, err
	}
	f.written = text
	return true, fileutil.Write(f.path, text)
}
