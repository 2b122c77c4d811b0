package main

const (
	// noLoss stands for "no slower": an interval above it rules out a loss of more than 3%.
	noLoss = 0.97
	// startUpMust is the most that one small case may take beyond an empty Go program, in milliseconds.
	startUpMust = 10
)

// A workload is an input with its targets.
type workload struct {
	title string
	gen   string // the arguments of "boardbench gen", the game first
	targets
}

// targets say how many times faster solve must be. Zero sets none.
type targets struct {
	overC, overRelease float64 // the default build
	puregoOverC        float64
	aim                float64 // over C; shown, not judged
}

var longKing = targets{overRelease: noLoss, puregoOverC: 4, aim: 20}

var workloads = []workload{
	{"newgame, 20,000 endless boards", "newgame --family endless --count 20000",
		targets{overC: 15, puregoOverC: 10, aim: 30}},
	{"newgame2, 20,000 endless boards", "newgame2 --family endless --count 20000",
		targets{overRelease: 1.5, puregoOverC: 3, aim: 20}},
	{"newgame, 100,000 random boards", "newgame --family random --count 100000",
		targets{overRelease: 1.25, puregoOverC: 10, aim: 40}},
	{"newgame2, 100,000 random boards", "newgame2 --family random --count 100000",
		targets{overRelease: 1.25, puregoOverC: 5, aim: 30}},
	{"king, 50 million random moves", "king --family random --count 1 --moves 50000000", longKing},
	{"king, 50 million pushy moves", "king --family pushy --count 1 --moves 50000000", longKing},
	{"king, 50 million walls moves", "king --family walls --count 1 --moves 50000000", longKing},
	{"king, a million cases of 50 moves", "king --family random --count 1000000 --moves 50",
		targets{overRelease: 1.3, puregoOverC: 3, aim: 12}},
}
