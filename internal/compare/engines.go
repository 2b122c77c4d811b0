package compare

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/worker"
)

// baseSuffix marks an engine of the --base revision.
const baseSuffix = "@base"

// A host is a worker process. Engines with the same host share one.
type host struct {
	program string
	copy    int
}

// workers is the arena of engines.
type workers struct{ *session }

func (s *session) enterEngines(t *trial) {
	t.arena = workers{s}
	names := s.Engines
	if len(names) == 0 {
		names = t.subject.engines
	}
	for _, name := range names {
		if s.Base != "" && t.find(name+baseSuffix) == nil {
			t.enter(name+baseSuffix, contender{engine: name, host: host{program: s.baseProgram}})
		}
		t.enter(name, contender{engine: name, host: host{program: s.program}})
	}
}

// start runs a worker for each host of the trial's contenders, and for this build.
func (w workers) start(ctx context.Context, t *trial, process int) (map[host]*worker.Process, func(), error) {
	running := map[host]*worker.Process{}
	done := func() {
		for _, p := range running {
			p.Close()
		}
	}
	hosts := []host{{program: w.program}}
	for _, c := range t.contenders {
		if !slices.Contains(hosts, c.host) {
			hosts = append(hosts, c.host)
		}
	}
	for i, h := range hosts {
		p, err := worker.Start(ctx, h.program, t.Game, t.pool.text, w.Seed+uint64(process*len(hosts)+i))
		if err != nil {
			done()
			if h.program == w.baseProgram {
				err = fmt.Errorf("the build of %s cannot be measured; is it older than the compare command? %w", w.Base, err)
			}
			return nil, nil, err
		}
		running[h] = p
	}
	return running, done, nil
}

func (w workers) open(ctx context.Context, t *trial, process int) (playFunc, func(), error) {
	running, done, err := w.start(ctx, t, process)
	return func(c *contender, job worker.Job) (worker.Reply, error) { return running[c.host].Play(job) }, done, err
}

func (w workers) check(ctx context.Context, t *trial) error {
	began := time.Now()
	running, done, err := w.start(ctx, t, 0)
	if err != nil {
		return err
	}
	defer done()
	t.startCost = time.Since(began)

	reference, here := t.subject.engines[0], host{program: w.program}
	want, err := running[here].Check(reference)
	if err != nil {
		return err
	}
	var playing []*contender
	for _, c := range t.contenders {
		got := want
		if c.engine != reference || c.host != here {
			if got, err = running[c.host].Check(c.engine); err != nil {
				return fmt.Errorf("%s: %w", t.title(), err)
			}
		}
		if got.Declined != "" {
			t.Declined = append(t.Declined, result.Declined{Engine: c.Engine, Reason: got.Declined})
			continue
		}
		for i, digest := range want.Digests {
			if i >= len(got.Digests) || got.Digests[i] != digest {
				return w.disagree(t, i, fmt.Sprintf("%s and %s differ in the answer or the final state", c.Engine, reference))
			}
		}
		c.poolTime = got.Elapsed / time.Duration(got.Passes)
		// Twins get the same number of passes, so that only chance tells them apart.
		if twin := slices.IndexFunc(playing, func(other *contender) bool { return other.engine == c.engine && other.host == c.host }); twin >= 0 {
			c.poolTime = playing[twin].poolTime
		}
		playing = append(playing, c)
	}
	t.contenders = playing
	return nil
}
