package casefile

import (
	"context"
	"errors"
	"io"
)

// A File is every case of an input, whole and in memory.
type File[C any] struct {
	Cases  []C
	Claims []Claim // each Case is an index in Cases
}

// ReadAll reads every case of r, which errors call name.
func ReadAll[C any](ctx context.Context, syntax Syntax[C], name string, r io.Reader) (File[C], error) {
	type outcome struct {
		file File[C]
		err  error
	}
	// A read of a terminal or a pipe cannot be interrupted, only left behind.
	done := make(chan outcome, 1)
	go func() {
		file, err := NewReader(syntax, name, r, false).all(ctx)
		done <- outcome{file, err}
	}()
	select {
	case <-ctx.Done():
		return File[C]{}, ctx.Err()
	case o := <-done:
		return o.file, o.err
	}
}

func (r *Reader[C]) all(ctx context.Context) (file File[C], err error) {
	var b Batch[C]
	for err == nil && ctx.Err() == nil {
		err = r.Next(&b)
		cases, first := b.Cases, len(file.Cases)
		if b.Continues {
			first--
			r.syntax.join(&file.Cases[first], &cases[0])
			cases = cases[1:]
		}
		for i := range cases {
			file.Cases = append(file.Cases, r.syntax.clone(&cases[i]))
		}
		for _, claim := range b.Claims {
			claim.Case += first
			file.Claims = append(file.Claims, claim)
		}
	}
	if err == nil || errors.Is(err, io.EOF) {
		err = ctx.Err()
	}
	return file, err
}
