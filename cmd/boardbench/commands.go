package main

import (
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/boardbench/boardbench/internal/games/worker"
)

// A cli is the command line. Each command is a type with a method Run(*env) error.
type cli struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	Compare compareCommand `cmd:"" help:"Check, time and profile the engines, and write a report."`
	Bench   benchCommand   `cmd:"" help:"Compare any Go benchmarks with a revision, or with each other."`
	Growth  growthCommand  `cmd:"" help:"Search Go fuzz targets for inputs whose cost grows faster than their size."`
	New     newCommand     `cmd:"" help:"Write a working engine with its test, to start your own from."`
	Profile profileCommand `cmd:"" help:"Profile one engine and draw its flame graphs."`
	Report  reportCommand  `cmd:"" help:"Rebuild a result folder's reports, or make them from go test -bench output."`
	Solve   solveCommand   `cmd:"" help:"Answer the cases in files or on standard input."`
	Gen     genCommand     `cmd:"" help:"Generate cases from a family."`
	Engines enginesCommand `cmd:"" help:"List the engines."`
	Hunt    huntCommand    `cmd:"" help:"Search for an extreme case: the longest game, most work, an engine's worst."`
	Check   checkCommand   `cmd:"" help:"Test a solution in any language; show a small failing case and its mistake."`
	Replay  replayCommand  `cmd:"" help:"Show a game move by move, as text or as a web page."`
	Pack    packCommand    `cmd:"" help:"Write test cases, with answers, that catch wrong solutions."`
	Worker  workerCommand  `cmd:"" hidden:""`
}

// solveOnly is the part of a cli that a call of solve needs. Building the parser of every
// command would be a quarter of the time that a small case takes.
type solveOnly struct {
	Version kong.VersionFlag `help:"Print the version and exit."`
	Solve   solveCommand     `cmd:"" help:"Answer the cases in files or on standard input."`
}

const description = `A performance lab for Go: is the code right, is it faster, why, and what is its worst case?
It takes any Go benchmark or fuzz target, and engines for the games newgame, newgame2 and king.

Examples:

	boardbench compare --quick
	boardbench bench ./... --base main
	boardbench solve 17837 case.in
	boardbench check newgame2 -- python3 solution.py`

// workerCommand is the process in which engines are played where no worker can be built.
type workerCommand struct {
	Game string `arg:""`
}

func (c *workerCommand) Run(e *env) error { return worker.Main(e.games, c.Game) }

// releaseVersion is set by the linker in release archives.
var releaseVersion string

func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	info, ok := debug.ReadBuildInfo()
	if ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
