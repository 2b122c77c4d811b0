package growth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

const (
	confirmedSizes      = 6
	confirmingProcesses = rounds.FirstProcesses
	risk                = 0.05                 // of the interval of the rise in time
	sampleTime          = 2 * time.Millisecond // a faster input runs several times in a sample
	profilingTime       = time.Second
)

// conclude makes a finding of a suspect and writes its files, unless the measuring core does not confirm it.
func (s *search) conclude(ctx context.Context, session *rounds.Session, suspect *suspect) error {
	number := 1
	for _, search := range session.Record.Searches {
		number += len(search.Findings)
	}
	stem := fmt.Sprintf("%s-%d", s.name, number)
	f := &result.Finding{Pattern: suspect.String(), Lines: suspect.places(), Input: path.Join(result.GrowthDir, stem)}
	files, n := map[string][]byte{}, suspect.n
	if suspect.fault != nil {
		f.Kind, f.Message = suspect.fault.kind, suspect.fault.message
		if f.Kind == result.Hang {
			f.Message = "no end after " + s.limit.String()
		}
	} else {
		w := s.newWorker(ctx, s.pkg.plain, 0)
		defer w.process.close()
		confirmed, err := w.confirm(ctx, session, suspect, f)
		if err != nil || !confirmed {
			return err
		}
		n = suspect.curve.top().n
		unit := f.Unit
		if suspect.curve.top().time >= s.findingTime() { // a scan may take more of that time than the allocations do
			unit = result.TimeUnit
		}
		blame, profile := w.blameCurve(suspect.pattern, suspect.curve, unit, profilingTime)
		if len(blame.lines) > 0 {
			suspect.blame, f.Lines = blame, blame.places()
			f.Profile = path.Join(result.ProfileDir, stem+".pprof")
			files[f.Profile] = profile
		}
		// The longer profile may show that two suspects were one.
		if w.err != nil || slices.ContainsFunc(s.confirmed, suspect.sameGrowthAs) {
			return w.err
		}
		s.confirmed = append(s.confirmed, suspect)
		name := fmt.Sprintf("Benchmark%sGrowth%d", strings.TrimPrefix(s.name, "Fuzz"), number)
		sizes := f.Curve[len(f.Curve)-judgedSteps-1 : len(f.Curve)-1]
		if f.Benchmark = s.benchmark(name, suspect.pattern, sizes); f.Benchmark != "" {
			// As a .go file it would be part of the user's module, if the folder lies there.
			f.BenchmarkFile = f.Input + "_test.go.txt"
			files[f.BenchmarkFile] = []byte(f.Benchmark)
		}
	}
	if suspect.unit() > 0 {
		f.N = n
	}
	f.Size, files[f.Input] = suspect.size(n), s.corpusFile(suspect.pattern, n)
	for name, data := range files {
		file := filepath.Join(session.Folder.Dir, filepath.FromSlash(name))
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o777), fileutil.Write(file, data)); err != nil {
			return err
		}
	}
	s.record.Findings = append(s.record.Findings, f)
	return nil
}

// confirm measures a steep curve again, without counters and beside an ordinary input. Its sizes are the
// contenders of one trial, so that they take turns, and a change in the machine's speed falls on all alike.
func (w *worker) confirm(ctx context.Context, session *rounds.Session, s *suspect, f *result.Finding) (bool, error) {
	f.Kind = result.Growth
	f.Measurement = fmt.Sprintf("BenchmarkGrowth/%s/%d", w.name, len(session.Record.Measurements)+1)
	info := result.Info{Name: f.Measurement, Kind: result.Benchmark, Role: result.Aside}
	m := &result.Measurement{Group: w.pkg.ImportPath, Package: w.pkg.ImportPath, Info: info}
	a := &arena{worker: w, requests: map[string]request{}}
	trial := &rounds.Trial{Measurement: m, Arena: a, Processes: confirmingProcesses, Ranks: true, NoControl: true}
	trial.Share = 2 * confirmingProcesses * s.curve.top().time
	enter := func(points []result.Point, kind string, p pattern, n int) []result.Point {
		label := fmt.Sprintf("%s-%dB", kind, p.size(n))
		if trial.Contender(label) != nil {
			return points
		}
		trial.Enter(label, rounds.Contender{Name: label})
		a.requests[label] = request{pattern: p, n: n, limit: max(w.limit, 20*s.curve.top().time)}
		return append(points, result.Point{Label: label, N: n, Size: p.size(n)})
	}
	points := slices.Clone(s.curve.points[max(0, len(s.curve.points)-confirmedSizes):])
	for _, point := range points {
		f.Curve = enter(f.Curve, "pattern", s.pattern, point.n)
	}
	if ordinary := w.findOrdinary(s.curve.top()); ordinary != nil {
		f.Ordinary = ordinary.String()
		for _, point := range points {
			f.OrdinaryCurve = enter(f.OrdinaryCurve, "seed", ordinary.pattern, ordinary.within(point.size))
		}
	}
	if err := errors.Join(w.err, session.Measure(ctx, []*rounds.Trial{trial})); err != nil {
		return false, err
	}
	if len(m.Declined) > 0 { // the session has said why
		return false, nil
	}
	for i := range points {
		series := m.Find(f.Curve[i].Label)
		points[i].time = time.Duration(m.Typical(series, result.TimeUnit))
		points[i].bytes = int(m.Typical(series, result.BytesUnit))
	}
	measured := curve{points: points}

	// The search has asked each step for its exponent. Here it is the judged steps together that must have it,
	// and even the low end of their interval must be well above linear.
	top, foot := len(points)-1, len(points)-1-judgedSteps
	largest, smallest := m.Find(f.Curve[top].Label), m.Find(f.Curve[foot].Label)
	rise := session.Record.Judge(m).Estimate(largest, smallest, result.TimeUnit).Ratio(risk)
	span := math.Log(float64(points[top].n) / float64(points[foot].n))
	least := leastTimeExponent
	if s.curve.blocksRise() || s.curve.bytesRise() {
		least = leastExponent
	}
	timeRises := math.Log(rise.Value)/span >= least && math.Log(rise.Low)/span >= hopefulExponent
	// Large allocations are cheaper by the byte than small ones, so the time of a copying square lags behind it.
	timeLags := fitExponent(points[top-2:], bytesOf)-fitExponent(points[top-2:], timeOf) > 0.2
	of := timeOf
	switch {
	case measured.bytesRise() && (!timeRises || timeLags):
		f.Unit, of = result.BytesUnit, bytesOf
	case timeRises:
		f.Unit = result.TimeUnit
	default:
		w.note(fmt.Sprintf("%s seemed to grow too fast, but timing did not confirm it", s.pattern))
		return false, nil
	}
	f.Exponent = fitExponent(points[top-2:], of)
	f.Exponential = f.Exponent > 5 && f.Exponent > 1.1*fitExponent(points[:3], of)
	return true, nil
}

func fitExponent(points []reading, of cost) float64 {
	var x, y []float64
	for _, point := range points {
		x, y = append(x, float64(point.n)), append(y, max(1, of(point)))
	}
	return math.Round(100*stats.Exponent(x, y)) / 100
}

// findOrdinary returns a stretched seed that the target works through in linear time, up to the size of a
// finding's top, or nil. It prefers one of middling cost.
func (w *worker) findOrdinary(top reading) *entry {
	entries := slices.Clone(w.ordinary)
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Compare(a.time, b.time) })
	for len(entries) > 0 {
		at := len(entries) * 2 / 3 // the cheapest are those that the target refuses at once
		e := entries[at]
		entries = slices.Delete(entries, at, at+1)
		c := w.climb(e.pattern, ascent{goal: screeningTime, patience: largestInput, most: max(top.size, 8*w.probeSize)})
		if c.wall != nil || len(c.points) < 3 || 3*c.top().size < top.size || c.top().skipped || c.isSteep() {
			continue
		}
		if k := exponent(c.points[len(c.points)-3], c.top(), timeOf); 0.6 < k && k < leastExponent {
			return e
		}
	}
	return nil
}

// An arena plays the sizes of a finding, and of its ordinary input, for the measuring core.
type arena struct {
	*worker
	requests map[string]request // by the name of their contender
}

// Prepare gives an input that is quick as many passes as fill a sample.
func (a *arena) Prepare(_ context.Context, t *rounds.Trial, _ time.Duration) error {
	const overhead = 20 * time.Microsecond // of a pass
	for _, c := range t.Contenders {
		q := a.requests[c.Name]
		q.passes = 1 + int(sampleTime/(a.run(q).time+overhead))
		a.requests[c.Name] = q
	}
	return a.err
}

// Open starts a new process, and warms it up on a middling size.
func (a *arena) Open(_ context.Context, t *rounds.Trial, _ int) (rounds.Play, rounds.Close, error) {
	a.process.close()
	a.run(a.requests[t.Contenders[judgedSteps-1].Name])
	return a.play, func() error { return nil }, a.err
}

func (a *arena) play(c *rounds.Contender, _ int) (result.Sample, error) {
	q := a.requests[c.Name]
	r := a.run(q)
	if a.err == nil && r.fault != nil {
		reason := strings.TrimSpace(string(r.fault.kind) + " " + r.fault.message)
		return result.Sample{}, &rounds.Failure{Declined: result.Declined{Label: c.Label, Reason: reason}}
	}
	each := func(total float64) float64 { return total / float64(q.passes) }
	ns := each(max(1, timeOf(r)))
	return result.Sample{
		Ops: q.passes, NsPerOp: ns, NsPerUnit: ns, BytesPerOp: each(bytesOf(r)), AllocsPerOp: each(float64(r.allocs)),
	}, a.err
}
