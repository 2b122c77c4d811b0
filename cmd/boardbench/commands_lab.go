package main

type labCommands struct {
	Compare compareCommand `cmd:"" help:"Check, time and profile the engines, and write a report."`
	Profile profileCommand `cmd:"" help:"Profile one engine and draw its flame graphs."`
	Report  reportCommand  `cmd:"" help:"Rebuild the reports of a result folder, or make them from the output of go test -bench."`
	Worker  workerCommand  `cmd:"" hidden:""`
}
