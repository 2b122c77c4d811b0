package blocks

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/clock"
)

// An Engine plays cases of type C, with results of type R.
type Engine[C, R any] interface {
	Accept(c *C) error
	Run(ctx context.Context, cases []C, out []R) error
}

// A Batch is the cases for one call of an engine.
type Batch[C any] struct {
	Cases []C
	Order []int // indexes into Cases, in the order of play
}

// A request holds many batches, since waking a process takes longer than a small case does.
type request[C any] struct {
	Engine  string
	Batches []Batch[C]
}

// A Reply is what came of one batch.
type Reply struct {
	Ran     []int32       // the blocks that ran, as indexes into Process.Blocks
	Counts  []uint32      // how often each of those did
	Elapsed time.Duration // one reading, counting included: enough to plan with, and no measurement

	Declined string // why the engine did not play
	Failure  string // its error or panic
}

// Serve counts the batches that a [Process] sends, until in ends.
func Serve[C, R any](newEngine func(name string) (Engine[C, R], error), in io.Reader, out io.Writer) error {
	reader, err := NewReader()
	if err != nil {
		return err
	}
	encoder := gob.NewEncoder(out)
	if err := encoder.Encode(reader.Blocks); err != nil {
		return err
	}
	s := server[C, R]{reader: reader, newEngine: newEngine, engines: map[string]Engine[C, R]{}}
	for decoder := gob.NewDecoder(in); ; {
		var r request[C]
		if decoder.Decode(&r) != nil {
			return nil // the parent is done, or dead
		}
		replies := make([]Reply, len(r.Batches))
		for i, b := range r.Batches {
			replies[i] = s.answer(r.Engine, b)
		}
		if err := encoder.Encode(replies); err != nil {
			return err
		}
	}
}

type server[C, R any] struct {
	reader    *Reader
	newEngine func(name string) (Engine[C, R], error)
	engines   map[string]Engine[C, R]
	batch     []C
	out       []R
}

func (s *server[C, R]) answer(name string, b Batch[C]) (reply Reply) {
	defer func() {
		cause := recover()
		if cause != nil {
			reply = Reply{Failure: fmt.Sprintf("panic: %v\n\n%s", cause, debug.Stack())}
		}
	}()
	if s.engines[name] == nil {
		engine, err := s.newEngine(name)
		if err != nil {
			return Reply{Declined: err.Error()}
		}
		s.engines[name] = engine
	}
	engine := s.engines[name]
	for i := range b.Cases {
		if err := engine.Accept(&b.Cases[i]); err != nil {
			return Reply{Declined: err.Error()}
		}
	}
	s.batch = s.batch[:0]
	for _, i := range b.Order {
		s.batch = append(s.batch, b.Cases[i])
	}
	s.out = slices.Grow(s.out[:0], len(s.batch))[:len(s.batch)]
	counts, err := s.reader.Count(func() error {
		started := clock.Now()
		defer func() { reply.Elapsed = clock.Now() - started }()
		return engine.Run(context.Background(), s.batch, s.out)
	})
	if err != nil {
		return Reply{Failure: err.Error()}
	}
	for block, count := range counts {
		if count > 0 {
			reply.Ran, reply.Counts = append(reply.Ran, int32(block)), append(reply.Counts, count)
		}
	}
	return reply
}
