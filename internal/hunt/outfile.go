package hunt

import (
	"bytes"
	"context"
	"os"

	"github.com/boardbench/boardbench/internal/fileutil/atomicfile"
	"github.com/boardbench/boardbench/internal/games/casefile"
	"github.com/boardbench/boardbench/internal/games/game"
)

// An outFile keeps the best case in a file. It never replaces a case that scores
// higher, be it from an earlier search or from one that is running beside it.
type outFile[C, R any] struct {
	path string
	game *game.Game[C, R]
	goal *Goal[C]

	seen   []byte     // what the file held when last read or written
	stored *Scored[C] // the best case in seen, unless this search wrote it
}

// save writes best to the file, unless that holds a better case, which it returns.
func (f *outFile[C, R]) save(ctx context.Context, best Scored[C]) (better *Scored[C], err error) {
	if err := f.reread(ctx); err != nil {
		return nil, err
	}
	if f.stored != nil && f.stored.Score > best.Score {
		return f.stored, nil
	}
	text := f.game.AppendCase(&best.Case, nil)
	if bytes.Equal(text, f.seen) {
		return nil, nil
	}
	if err := atomicfile.Write(f.path, text); err != nil {
		return nil, err
	}
	f.seen, f.stored = text, nil
	return nil, nil
}

// reread scores what someone else has put in the file. Anything but a case for this
// search is overwritten, as the user asked.
func (f *outFile[C, R]) reread(ctx context.Context) error {
	const largest = 1 << 24 // more than the text of any case that a search takes on
	info, err := os.Stat(f.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		f.seen, f.stored = nil, nil
		return nil
	}
	text, err := os.ReadFile(f.path)
	if err != nil || bytes.Equal(text, f.seen) {
		return err
	}
	f.seen, f.stored = nil, nil
	file, _ := casefile.ReadAll(ctx, f.game.Syntax, f.path, bytes.NewReader(text)) // text that is no case yields none
	for _, c := range file.Cases {
		s, err := f.goal.Assess(ctx, c)
		if err == nil && (f.stored == nil || s.Score > f.stored.Score) {
			f.stored = &s
		}
	}
	if ctx.Err() == nil {
		f.seen = text
	}
	return ctx.Err()
}
