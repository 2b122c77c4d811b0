package casefile

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/rules"
)

// A File is cases of an input, whole, in order and in memory.
type File[C any] struct {
	Cases  []C
	Claims []Claim // each Case is an index in Cases
	Total  int64   // the cases in the input
}

// ReadAll reads every case of r, which errors call name. With an error it returns the cases before the fault.
func ReadAll[C any](ctx context.Context, syntax Syntax[C], name string, r io.Reader) (File[C], error) {
	return ReadSample(ctx, syntax, name, r, math.MaxInt, 0)
}

// ReadSample is ReadAll that keeps at most so many cases, each as likely as any
// other. The seed decides which. Only those take memory.
func ReadSample[C any](ctx context.Context, syntax Syntax[C], name string, r io.Reader, most int, seed uint64,
) (File[C], error) {
	// A read of a terminal or a pipe cannot be interrupted, only left behind.
	s := sample[C]{syntax: syntax, most: most, random: rules.NewRandom(seed)}
	done := make(chan error, 1)
	go func() { done <- s.read(ctx, NewReader(syntax, name, r, false)) }()
	select {
	case <-ctx.Done():
		return File[C]{}, ctx.Err()
	case err := <-done:
		return s.file(), err
	}
}

// A sample is a reservoir: once it is full, a new case takes the place of a random one, or of none.
type sample[C any] struct {
	syntax Syntax[C]
	most   int
	random rules.Random

	total  int64
	kept   []sampled[C]
	latest *sampled[C] // nil if the latest case was not kept
}

type sampled[C any] struct {
	c     C
	index int64
	claim *Claim
}

func (s *sample[C]) read(ctx context.Context, r *Reader[C]) (err error) {
	var b Batch[C]
	for err == nil && ctx.Err() == nil {
		err = r.Next(&b)
		claims := s.addClaim(b.Claims, -1)
		for i := range b.Cases {
			switch {
			case i > 0 || !b.Continues:
				s.add(&b.Cases[i])
			case s.latest != nil:
				s.syntax.join(&s.latest.c, &b.Cases[i])
			}
			claims = s.addClaim(claims, i)
		}
	}
	if err == nil || errors.Is(err, io.EOF) {
		return ctx.Err()
	}
	return err
}

func (s *sample[C]) add(c *C) {
	s.total++
	place := len(s.kept)
	if place < s.most {
		s.kept = append(s.kept, sampled[C]{})
	} else {
		place = s.random.Below(int(s.total))
	}
	s.latest = nil
	if place < len(s.kept) {
		s.latest = &s.kept[place]
		*s.latest = sampled[C]{c: s.syntax.clone(c), index: s.total}
	}
}

// addClaim takes the first claim if it is about the latest case, which has that
// index in its batch. It returns the others.
func (s *sample[C]) addClaim(claims []Claim, index int) []Claim {
	if len(claims) == 0 || claims[0].Case != index {
		return claims
	}
	if s.latest != nil {
		s.latest.claim = new(claims[0])
	}
	return claims[1:]
}

func (s *sample[C]) file() File[C] {
	slices.SortFunc(s.kept, func(a, b sampled[C]) int { return cmp.Compare(a.index, b.index) })
	file := File[C]{Cases: make([]C, len(s.kept)), Total: s.total}
	for i, k := range s.kept {
		file.Cases[i] = k.c
		if k.claim != nil {
			k.claim.Case = i
			file.Claims = append(file.Claims, *k.claim)
		}
	}
	return file
}
