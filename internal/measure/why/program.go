package why

import (
	"context"
	"debug/gosym"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/flame"
)

// A Build is a binary that was profiled.
type Build struct {
	Binary  string
	Harness string         // starts the names of the functions that call the measured code
	Target  *builds.Target // nil if there is no toolchain, or no source
}

// A Program is a binary with what can be found of its source. It is not safe for concurrent use.
type Program struct {
	Build
	*executable
	named        map[string][]*gosym.Func // a function in assembly shares its name with its wrapper
	standardRoot string                   // the folder of the standard library, or "" under -trimpath
	packages     []goPackage
	messages     map[messageKey][]string
	files        map[string]*sourceFile
	notes        []string
}

// Open reads a binary, and asks the compiler about the packages that are hot in
// any of its profiles. Without a Target, or if that fails, the findings have a note instead.
func Open(ctx context.Context, build Build, profiles ...*profile.Profile) (*Program, error) {
	e, err := readExecutable(build.Binary)
	if err != nil {
		return nil, err
	}
	if e.decode == nil {
		return nil, errors.New("only amd64 and arm64 can be disassembled")
	}
	p := &Program{Build: build, executable: e, named: map[string][]*gosym.Func{}, files: map[string]*sourceFile{}}
	for i, function := range e.Funcs {
		p.named[function.Name] = append(p.named[function.Name], &e.Funcs[i])
	}
	for _, main := range p.named["runtime.main"] {
		file, _, _ := e.PCToLine(main.Entry)
		p.standardRoot = strings.TrimSuffix(file, "runtime/proc.go")
	}
	if p.Target == nil {
		p.notes = []string{"This run did not build the program, so the compiler's reasons and the blocks are missing."}
		return p, nil
	}
	p.packages, err = listPackages(ctx, p.Target)
	if err == nil {
		p.messages, err = askCompiler(ctx, p.Target, p.packagesIn(profiles))
	}
	if err != nil {
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		p.notes = []string{"The compiler's reasons are missing: " + firstLine}
	}
	return p, ctx.Err()
}

// packagesIn returns the packages of the sampled code.
func (p *Program) packagesIn(profiles []*profile.Profile) []string {
	packages := map[string]bool{}
	for _, recorded := range profiles {
		for _, sample := range recorded.Sample {
			for _, location := range sample.Location {
				for _, line := range location.Line {
					packages[p.file(line.Function.Filename).pkg] = true
				}
			}
		}
	}
	delete(packages, "")
	return slices.Sorted(maps.Keys(packages))
}

// said returns the compiler's messages about a line.
func (p *Program) said(at position) []string {
	return p.messages[messageKey{p.file(at.file).pkg, path.Base(at.file), at.line}]
}

// Packages returns the import paths of the program's packages outside the standard library, if they are known.
func (p *Program) Packages() (paths []string) {
	for _, pkg := range p.packages {
		paths = append(paths, pkg.ImportPath)
	}
	return paths
}

// Explain adds to findings what follows from a CPU profile of the program, whose harness has been cut away.
func (p *Program) Explain(recorded *profile.Profile, findings *Findings) {
	t := p.tally(recorded)
	findings.Samples, findings.Countable = t.total, t.countable
	findings.Notes = append(findings.Notes, p.notes...)
	for _, name := range t.hottest() {
		lines := listing(p.compiled(name, t))
		findings.Functions = append(findings.Functions, Function{flame.ShortName(name), t.functions[name], lines})
	}
}
