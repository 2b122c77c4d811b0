// Workermain is "boardbench worker" without the rest of boardbench, so that linking it in many layouts is cheap.
package main

import "github.com/boardbench/boardbench/internal/games/game"

func main() { game.Builtin().WorkerMain() }
