package hunt

import (
	"bytes"
	"context"
	"os"

	"github.com/boardbench/boardbench/internal/fileutil/atomicfile"
	"github.com/boardbench/boardbench/internal/games/casefile"
	"github.com/boardbench/boardbench/internal/games/game"
)

// A Keeper keeps the best case in a file. It never replaces a case that scores
// higher, be it from an earlier search or from one that is running beside it.
type Keeper[C, R any] struct {
	Path string
	Game *game.Game[C, R]
	Goal *Goal[C]

	seen  []byte // what the file held when last read or written
	rival *Scored[C]
}

// Save writes best to the file, unless that holds a better case, which it returns.
func (k *Keeper[C, R]) Save(ctx context.Context, best Scored[C]) (better *Scored[C], err error) {
	if err := k.look(ctx); err != nil {
		return nil, err
	}
	if k.rival != nil && k.rival.Score > best.Score {
		return k.rival, nil
	}
	text := k.Game.AppendCase(&best.Case, nil)
	if bytes.Equal(text, k.seen) {
		return nil, nil
	}
	if err := atomicfile.Write(k.Path, text); err != nil {
		return nil, err
	}
	k.seen, k.rival = text, nil
	return nil, nil
}

// look scores what someone else has put in the file. Anything but a case for this
// search is no rival, and is overwritten as the user asked.
func (k *Keeper[C, R]) look(ctx context.Context) error {
	const largest = 1 << 24 // more than the text of any case that a search takes on
	if info, err := os.Stat(k.Path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		if k.rival = nil; err != nil {
			k.seen = nil
		}
		return nil
	}
	text, err := os.ReadFile(k.Path)
	if err != nil || bytes.Equal(text, k.seen) {
		return err
	}
	k.rival = nil
	file, _ := casefile.ReadAll(ctx, k.Game.Syntax, k.Path, bytes.NewReader(text)) // text that is no case yields none
	for _, c := range file.Cases {
		if s, err := k.Goal.Assess(ctx, c); err == nil && (k.rival == nil || s.Score > k.rival.Score) {
			k.rival = &s
		}
	}
	if ctx.Err() == nil {
		k.seen = text
	}
	return ctx.Err()
}
