package main

import "github.com/alecthomas/kong"

type command interface{ Run(*env) error }

// commands returns kong's options for the named command or, if there is none of
// that name, for all. Reading every command's flags would slow the start of solve.
func commands(name string) (options []kong.Option) {
	for _, c := range []struct {
		name    string
		command command
		help    string // empty hides the command
	}{
		{"compare", new(compareCommand), "Check, time and profile the engines, and write a report."},
		{"profile", new(profileCommand), "Profile one engine and draw its flame graphs."},
		{"report", new(reportCommand), "Rebuild the reports of a result folder, or make them from the output of go test -bench."},
		{"solve", new(solveCommand), "Answer the cases in files or on standard input."},
		{"gen", new(genCommand), "Generate cases from a family."},
		{"engines", new(enginesCommand), "List the engines."},
		{"hunt", new(huntCommand), "Search for an extreme case: the longest game, the most work, an engine's worst."},
		{"check", new(checkCommand), "Test a solution in any language; show a small failing case and the likely mistake."},
		{"replay", new(replayCommand), "Show a game move by move, as text or as a web page."},
		{"pack", new(packCommand), "Write 40 test cases, with answers, that catch wrong solutions."},
		{"worker", new(workerCommand), ""},
	} {
		var tags []string
		if c.help == "" {
			tags = []string{`hidden:""`}
		}
		option := kong.DynamicCommand(c.name, c.help, "", c.command, tags...)
		if c.name == name {
			return []kong.Option{option}
		}
		options = append(options, option)
	}
	return options
}
