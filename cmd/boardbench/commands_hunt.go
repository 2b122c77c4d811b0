package main

type huntCommands struct {
	Hunt huntCommand `cmd:"" help:"Search for an extreme case: the longest game, the most work, an engine's worst."`
}
