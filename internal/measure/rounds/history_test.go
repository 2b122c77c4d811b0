package rounds

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/ui/progress"
)

func TestWhatAValueOfBaseNames(t *testing.T) {
	for base, want := range map[string]string{
		"main": "main", "main...": "main", "main...HEAD": "main", ":/fix a..b": ":/fix a..b", "../run": "../run",
		"v1..": "v1 to HEAD", "v1..v2": "v1 to v2", "main...topic": "main to topic",
	} {
		got, to, isRange := cutRange(base)
		if isRange {
			got += " to " + to
		}
		assert.Equal(t, want, got, base)
	}
}

func TestAHistoryNeverComparesCodeWithItself(t *testing.T) {
	// Each letter is a commit's version of the code, and a blank is a commit that lacks the benchmark.
	for versions, want := range map[string][]int{
		"aaaa":            {0},
		"aabba":           {0, 2, 4},
		"ab a":            {0, 1, 3},
		"  a":             {0, 2},
		" ab":             {1, 2},
		"aa ":             {0, 2},
		"abcdefghijklmno": {0, 2, 4, 6, 8, 10, 12, 14},
		"abaxefghijklmno": {0, 1, 2, 4, 6, 8, 10, 12, 14},
	} {
		h := &history{Session: new(Session), digests: map[int]Digests{}}
		for index, version := range versions {
			if version != ' ' {
				h.digests[index] = Digests{result.Place{}: string(version)}
			}
		}
		assert.Equal(t, want, h.pick(span{to: len(versions) - 1}), versions)
	}
}

func TestAChangeOfToolchainIsNamed(t *testing.T) {
	s := &Session{Options: Options{Warn: func(string) {}}, bar: progress.Start(io.Discard, "", progress.Unknown)}
	defer s.bar.Stop()
	trial := new(Trial)
	for _, version := range []string{"go1.25.1", "go1.25.1", "go1.26.0"} {
		trial.Contenders = append(trial.Contenders, &Contender{Program: &builds.Program{GoVersion: version}})
	}
	s.noteToolchains([]*Trial{trial, trial})
	require.Len(t, s.Record.Warnings, 1)
	assert.Contains(t, s.Record.Warnings[0], "from go1.25.1 to go1.26.0")
}

// A stepper has one benchmark, which takes ten times as long in the commits that are slow.
type stepper struct{ slow func(commit int) bool }

func (stepper) Build(context.Context, Revision) error { return nil }

func (stepper) Examine(context.Context, Revision) (Digests, error) { return nil, errors.ErrUnsupported }

func (s stepper) Trials(_ context.Context, revisions []Revision, _ ...result.Place) ([]*Trial, error) {
	t := &Trial{Measurement: &result.Measurement{Info: result.Info{Name: "Step"}}, Arena: s, Revisions: true}
	for _, r := range revisions {
		t.Enter(r.Label, Contender{Series: result.Series{Commit: r.Commit}, Program: new(builds.Program)})
	}
	return []*Trial{t}, nil
}

func (stepper) Prepare(context.Context, *Trial, time.Duration) error { return nil }

func (s stepper) Open(context.Context, *Trial, int) (Play, Close, error) {
	return func(c *Contender, _ int) (result.Sample, error) {
		ns := 100.0
		if commit, _ := strconv.Atoi(c.Commit); s.slow(commit) {
			ns *= 10
		}
		return result.Sample{Ops: 1, NsPerOp: ns, NsPerUnit: ns}, nil
	}, func() error { return nil }, nil
}

func TestAHistoryNarrowsEachChangeToItsCommit(t *testing.T) {
	for commits, c := range map[int]struct {
		slow    func(int) bool
		changes []int
	}{
		30: {func(commit int) bool { return commit == 10 }, []int{10, 11}}, // between two that play first
		90: {func(commit int) bool { return commit >= 47 }, []int{47}},     // too many to measure all
	} {
		options := Options{Out: t.TempDir(), Time: time.Millisecond, Progress: io.Discard, Warn: func(string) {}}
		_, err := Run(options, func(s *Session) (err error) {
			h := &history{s, nil, stepper{c.slow}, map[int]Digests{}, map[int]Revision{}, map[*Trial]result.Place{}}
			for index := range commits {
				id := fmt.Sprintf("%010d", index)
				s.Record.History = append(s.Record.History, result.Commit{ID: id})
				h.digests[index] = Digests{result.Place{}: id}
				h.built[index] = Revision{Label: id, Commit: id}
			}
			for spans := []span{{to: commits - 1}}; len(spans) > 0 && err == nil; {
				spans, err = h.measureSpans(t.Context(), spans, &s.Budget)
			}
			h.noteUnseen()
			var changes []int
			for _, m := range s.Record.Measurements {
				for _, series := range m.Series[1:] {
					index := h.indexOf(series.Commit)
					size := s.Record.Compare(m, series, m.Find(series.Baseline)).Ratio.Size()
					if index == h.indexOf(series.Baseline)+1 && size > math.E {
						changes = append(changes, index)
					}
				}
			}
			assert.Equal(t, c.changes, changes)
			assert.Equal(t, commits > mostVersions, len(s.Record.Warnings) > 0, "it says what it has not seen")
			return err
		})
		require.NoError(t, err)
	}
}
