package main

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/boardbench/boardbench/internal/measure/gobench"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

type benchCommand struct {
	Packages []string `arg:"" optional:"" name:"package" help:"Packages, as go test takes them (default: .)."`
	Bench    string   `default:"." placeholder:"REGEX" help:"Only the benchmarks that match, as for go test -bench."`
	By       string   `placeholder:"KEY" help:"In place of --base: compare sub-benchmarks KEY=a and KEY=b."`
	Tags     string   `placeholder:"A,B" help:"Build tags."`
	Variant  []string `sep:"none" placeholder:"NAME=SETTINGS" help:"Compare settings, as in lazy=GOGC=400."`
	All      bool     `help:"With --base: also measure the benchmarks that the change does not reach."`

	measuringFlags

	testArgs []string // those after --
}

func (*benchCommand) Help() string {
	return `Examples:

	boardbench bench ./parser --bench Decode
	boardbench bench ./... --base main
	boardbench bench ./parser --base HEAD --bench Decode --precision 1%
	boardbench bench --by impl
	boardbench bench --variant usual= --variant lazy=GOGC=400
	boardbench bench --base HEAD -- -corpus big.txt
	boardbench bench --base v1.4.0..main --bench 'Encode/large'
	boardbench bench ./... --base origin/main --fail-over 5% --fail-unclear`
}

func (c *benchCommand) Run(e *env) error {
	if c.Base == "" && c.By == "" && len(c.Variant) == 0 {
		if err := c.checkAlone(); err != nil {
			return err
		}
	}
	if c.Base != "" && c.By != "" || len(c.Variant) > 0 && c.Base+c.By != "" {
		return errors.New("give only one of --base, --by and --variant")
	}
	variants, err := gobench.ParseVariants(c.Variant)
	if err != nil {
		return err
	}
	if _, err := regexp.Compile(c.Bench); err != nil {
		return fmt.Errorf("--bench: %w", err)
	}
	if len(c.Packages) == 0 {
		c.Packages = []string{"."}
	}
	return c.measure(e, func(o rounds.Options) (string, error) {
		return gobench.Run(e.ctx, gobench.Options{
			Options: o, Packages: c.Packages, Bench: c.Bench, Tags: c.Tags, Base: c.Base, By: c.By, Limit: c.Limit,
			Args: c.testArgs, Variants: variants, All: c.All,
		})
	})
}

// checkAlone refuses the flags that need a comparison. Without one a single layout will do, unless more are asked for.
func (c *benchCommand) checkAlone() error {
	policy, err := c.policy()
	if err != nil {
		return err
	}
	if len(policy.Limits) > 0 || c.Precision != "" {
		return errors.New("--fail-over and --precision need something to compare: give --base, --by or --variant")
	}
	if c.Layouts == nil {
		c.Layouts = new(1)
	}
	return nil
}
