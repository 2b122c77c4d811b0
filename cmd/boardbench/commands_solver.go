package main

type solverCommands struct {
	Check  checkCommand  `cmd:"" help:"Test a solution in any language; show a small failing case and the likely mistake."`
	Replay replayCommand `cmd:"" help:"Show a game move by move, as text or as a web page."`
	Pack   packCommand   `cmd:"" help:"Write 40 test cases, with answers, that catch wrong solutions."`
}
