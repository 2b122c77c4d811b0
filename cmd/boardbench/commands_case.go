package main

type caseCommands struct {
	Solve   solveCommand   `cmd:"" help:"Answer the cases in files or on standard input."`
	Gen     genCommand     `cmd:"" help:"Generate cases from a family."`
	Engines enginesCommand `cmd:"" help:"List the engines."`
}
