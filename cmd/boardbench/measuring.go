package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/compare"
	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// measuringFlags are those that compare and bench share.
type measuringFlags struct {
	Quick     bool          `help:"Take about 30 seconds instead of 3 minutes."`
	Time      time.Duration `placeholder:"D" help:"Measure for this long. With --precision, for at most this long."`
	Precision string        `placeholder:"1%" help:"Measure until every interval is within this much of its estimate."`
	Layouts   *int          `placeholder:"N" help:"How many code layouts to link: 1, or an even number from 6."`
	Base      string        `placeholder:"REV" help:"A git revision or a result folder to compare with; A..B is a history."`
	ExactBase bool          `help:"Take the commit that --base names, not the one at which the work parted from it."`
	Prepare   string        `placeholder:"COMMAND" help:"Run this in a copy of each revision, to generate code."`

	gateFlags

	Limit     time.Duration `default:"1m" placeholder:"D" help:"Give up on one run of your code (default: 1m)."`
	NoProfile bool          `help:"Make no profiles."`
	Verbose   bool          `help:"Print the tables too."`
	Out       string        `placeholder:"DIR" help:"The result folder, new or empty (default: a new one)."`
}

func runOptions(e *env, out string, seed uint64, quick bool) rounds.Options {
	warn := func(text string) { e.notef("%s", text) }
	return rounds.Options{Out: out, Seed: seed, Quick: quick, Arguments: os.Args[1:], Progress: e.stderr, Warn: warn}
}

// measure checks the flags, calls run, prints the report and applies the gate.
func (f *measuringFlags) measure(e *env, run func(rounds.Options) (dir string, err error)) error {
	options, err := f.options(e)
	if err != nil {
		return err
	}
	policy, err := f.policy()
	if err != nil {
		return err
	}
	options.Limits = policy.Limits
	dir, err := run(options)
	if err != nil {
		if dir != "" {
			e.notef("the finished rounds are kept; to see them: boardbench report %s", asArgument(dir))
		}
		return asFinding(err)
	}
	return showReport(e, dir, policy, f.Verbose)
}

func (f *measuringFlags) options(e *env) (o rounds.Options, err error) {
	const mostLayouts = 256
	o = runOptions(e, f.Out, result.DefaultSeed, f.Quick)
	o.NoProfile, o.Time = f.NoProfile, f.Time
	if o.Precision, err = percentage("--precision", f.Precision, 0); err != nil {
		return o, err
	}
	o.ExactBase = f.ExactBase
	if o.PrepareCommand, err = program.Split(runtime.GOOS, f.Prepare); err != nil {
		return o, fmt.Errorf("--prepare: %w", err)
	}
	o.Layouts = o.UsualLayouts()
	if err := takeFlag(&o.Layouts, f.Layouts, "--layouts", 1, mostLayouts); err != nil {
		return o, err
	}
	switch {
	case o.Layouts > 1 && (o.Layouts < result.FewestLayouts || o.Layouts%2 != 0):
		err = fmt.Errorf("layouts come in twins: expected 1 or an even number from %d, found %d",
			result.FewestLayouts, o.Layouts)
	case f.Precision != "" && o.Precision == 0:
		err = errors.New("expected --precision to be above zero")
	case f.Time < 0:
		err = fmt.Errorf("expected --time to be above zero, found %v", f.Time)
	case f.Limit <= 0:
		err = fmt.Errorf("expected --limit to be above zero, found %v", f.Limit)
	case f.Base == "" && (f.ExactBase || f.Prepare != ""):
		err = errors.New("--exact-base and --prepare need --base")
	}
	return o, err
}

// percentage returns a flag's value as a fraction. Without the sign, 0.05 might mean either.
func percentage(flag, text string, unset float64) (float64, error) {
	if text == "" {
		return unset, nil
	}
	number, isPercent := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || !isPercent || value < 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("expected %s to be a percentage such as 5%%, found %q", flag, text)
	}
	return value / 100, nil
}

func asFinding(err error) error {
	if _, ok := errors.AsType[*compare.Disagreement](err); ok {
		return finding(err.Error())
	}
	return err
}
