// Package workload defines the pools of cases on which engines are timed, for
// "boardbench compare" and "go test -bench" alike. Nothing is generated until it
// is asked for.
package workload

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/measure/result"
)

// A Recipe says how a workload is generated.
type Recipe struct {
	result.Info
	Game   string
	Family string
	Shape  gen.Shape
	Cases  int
	// MinSlice is the fewest cases that still fill SIMD lanes and defeat the
	// branch predictor.
	MinSlice int
	// Part, if not 0, is a number of cases in which a slice may be played without slowing any engine.
	// Only cases of equal work have one, since a smaller batch of unequal ones leaves more lanes idle.
	Part  int
	Quick bool // it is one of the three that --quick takes
}

// Shortened returns the recipe for a quick run: a pool of two slices and, where
// one case alone takes a slow engine a good part of a second, fewer turns.
func (r Recipe) Shortened() Recipe {
	r.Cases = min(r.Cases, 2*r.MinSlice)
	if r.Kind == result.Typical && r.MinSlice == 1 && r.Shape.Turns > 0 {
		r.Shape.Turns = max(2, r.Shape.Turns/5)
		r.Why += fmt.Sprintf(" In a quick run the games last %d turns, so forming the stacks counts for more.",
			r.Shape.Turns)
	}
	return r.withCommand()
}

// withCommand returns the recipe with the command that writes its cases for the default seed.
func (r Recipe) withCommand() Recipe {
	r.Command = fmt.Sprintf("boardbench gen %s --family %s %s --count %d",
		r.Game, r.Family, game.ShapeFlags(r.Shape), r.Cases)
	return r
}

// A Pool is the cases of a workload.
type Pool[C any] struct {
	Cases []C
	Tally Tally
}

// A Tally holds, at i, the moves in the cases before case i.
type Tally []int64

// Cases returns the number of cases.
func (t Tally) Cases() int { return len(t) - 1 }

// Moves returns the moves in count cases from first on.
func (t Tally) Moves(first, count int) int64 { return t[first+count] - t[first] }

// Build generates the cases of a recipe.
func Build[C, R any](ctx context.Context, g *game.Game[C, R], recipe Recipe, seed uint64) (*Pool[C], error) {
	family, err := g.Family(recipe.Family)
	if err != nil {
		return nil, err
	}
	cases := make([]C, recipe.Cases)
	err = inParts(len(cases), func(from, to int) error {
		return family.Fill(ctx, recipe.Shape, seed, from, cases[from:to])
	})
	if err != nil {
		return nil, fmt.Errorf("workload %s: %w", recipe.Name, err)
	}
	return Count(ctx, g, cases)
}

// Count makes a pool of the given cases.
func Count[C, R any](ctx context.Context, g *game.Game[C, R], cases []C) (*Pool[C], error) {
	tally := make(Tally, len(cases)+1)
	err := inParts(len(cases), func(from, to int) error { return g.CountMoves(ctx, cases[from:to], tally[from+1:]) })
	for i := range cases {
		tally[i+1] += tally[i]
	}
	return &Pool[C]{Cases: cases, Tally: tally}, err
}

// inParts shares n items among the cores.
func inParts(n int, do func(from, to int) error) error {
	var group errgroup.Group
	parts := min(n, runtime.GOMAXPROCS(0))
	for part := range parts {
		group.Go(func() error { return do(part*n/parts, (part+1)*n/parts) })
	}
	return group.Wait()
}

const (
	// FullLanes is the fewest short cases with which 96 SIMD lanes are refilled.
	FullLanes = 256
	// Unlearnable is a number of moves that no branch predictor can memorise.
	Unlearnable = 200_000

	kingPoolMoves = 1 << 20
)

// Stacking returns the recipes of a stacking game. The first is the one to profile.
func Stacking(g *game.Stack) []Recipe {
	recipes := []Recipe{
		typical(g, "endless", 512, FullLanes,
			"Judge-sized games that last all 1,000 turns and never repeat a position. "+
				"Watching for a repeat of the whole board saves nothing, but an engine may still skip "+
				"the moves of pieces that have settled. Real inputs are seldom this hard."),
		typical(g, "random", 1024, FullLanes,
			"Uniform random judge-sized boards. Most fall into a short cycle or end early, which rewards "+
				"engines that notice a repeat and refill their lanes. Skipped moves count as played."),
		typical(g, "towers", 2, 1,
			"Large boards on which stacks 1,000 or more high keep moving and reversing. It shows what "+
				"a move costs as the load grows, far beyond what the judge sets."),
	}
	recipes = append(recipes, worst(g, FullLanes, func(shape gen.Shape) int {
		const goes = 512 * 10 * 1000 // as much as endless
		return int(max(2, min(1024, goes/int64(shape.Pieces)/shape.Turns)))
	})...)
	return forGame(g.Name, append(recipes, stackingSweeps(g)...))
}

// King returns the recipes of the king game. The first is the one to profile.
func King(g *game.King) []Recipe {
	var short, long []Recipe
	for _, family := range []struct{ name, why string }{
		{"random", "Uniform random moves: the king seldom meets the stone."},
		{"pushy", "Moves that keep the stone in play, so that the test for a push is hard to predict."},
		{"walls", "Moves along the edges, so that the test for a blocked move is hard to predict."},
	} {
		r := typical(g, family.name, 16384, 4096,
			family.why+" Many cases of 50 moves, as on the judge, so the cost of starting a case counts too.")
		r.Shape.Moves, r.Quick = 50, family.name != "walls"
		r.Part = 4 * FullLanes
		short = append(short, r)

		r = typical(g, family.name, 4, 1,
			family.why+" A few long cases, in which each move waits for the one before.")
		r.Name, r.Shape.Moves, r.Quick = family.name+"-long", kingPoolMoves/4, family.name == "walls"
		long = append(long, r)
	}
	recipes := append(short, long...)
	poolSize := func(shape gen.Shape) int { return max(2, kingPoolMoves/max(16, shape.Moves)) }
	recipes = append(recipes, worst(g, Unlearnable/king.JudgeMaxMoves, poolSize)...)
	for moves := 10; moves <= 1_000_000; moves *= 10 {
		recipes = append(recipes, point("moves", moves, "random", gen.Shape{Moves: moves}, max(1, kingPoolMoves/moves)))
	}
	return forGame(g.Name, recipes)
}

func typical[C, R any](g *game.Game[C, R], name string, cases, minSlice int, why string) Recipe {
	family, _ := g.Family(name) // Build reports a missing one
	return Recipe{
		Info:   result.Info{Name: name, Kind: result.Typical, Why: why},
		Family: name, Shape: family.Shape, Cases: cases, MinSlice: minSlice, Quick: true,
	}
}

// worst returns a recipe for each family that was made or searched to hurt an engine. A pool of
// searched cases has searchedCases of them, and poolSize gives the size of any other.
func worst[C, R any](g *game.Game[C, R], searchedCases int, poolSize func(gen.Shape) int) (recipes []Recipe) {
	for _, family := range g.Families {
		if family.Against == "" {
			continue
		}
		r := Recipe{
			Info: result.Info{
				Name: family.Name, Kind: result.Worst, Why: family.About + ".", Against: family.Against,
			},
			Family: family.Name, Shape: family.Shape, Cases: searchedCases, MinSlice: searchedCases,
		}
		if !strings.HasPrefix(family.Name, "slowest-") {
			r.Cases = poolSize(family.Shape)
			r.MinSlice = r.Cases
			if r.Cases >= 2*FullLanes {
				r.MinSlice /= 2
			}
		}
		recipes = append(recipes, r)
	}
	return recipes
}

// forGame completes the recipes of a game.
func forGame(name string, recipes []Recipe) []Recipe {
	for i := range recipes {
		recipes[i].Game = name
		recipes[i] = recipes[i].withCommand()
	}
	return recipes
}

func stackingSweeps(g *game.Stack) (recipes []Recipe) {
	// A stack can never be higher than the number of pieces, so these games run to their last turn.
	shape := func(size, pieces, turns int) gen.Shape {
		return gen.Shape{Size: size, Pieces: pieces, Stack: pieces + 1, Turns: int64(turns)}
	}
	for height := 4; height <= 4096; height *= 4 {
		pieces := height
		if g.Rule == stack.BottomMoves {
			pieces = max(height, height*height/1024) // beyond 1,024 pieces the family builds several towers
		}
		size := 8 + 2*int(math.Sqrt(float64(pieces)))
		recipes = append(recipes, point("height", height, "towers", shape(size, pieces, 32), max(1, 4096/height)))
	}
	for pieces := 10; pieces <= 100_000; pieces *= 10 {
		size := int(math.Round(math.Sqrt(14.4 * float64(pieces)))) // as crowded as the judge's largest board
		s := shape(size, pieces, 10)
		if pieces == 10 {
			s.Stack = 4 // so that the engines for judge-sized games have a point on the curve
		}
		recipes = append(recipes, point("pieces", pieces, "random", s, max(1, 20_000/pieces)))
	}
	for turns := 10; turns <= 10_000; turns *= 10 {
		s := gen.Shape{Size: 12, Pieces: 10, Stack: 4, Turns: int64(turns)}
		recipes = append(recipes, point("turns", turns, "random", s, max(FullLanes, 20_000/turns)))
	}
	return recipes
}

func point(axis string, x int, family string, shape gen.Shape, cases int) Recipe {
	return Recipe{
		Info:   result.Info{Name: fmt.Sprintf("%s%d", axis, x), Kind: result.Scale, Axis: axis, X: x},
		Family: family, Shape: shape, Cases: cases, MinSlice: cases,
	}
}

// Of returns the recipes of the named game.
func Of(games game.Set, name string) (recipes []Recipe, err error) {
	err = games.With(name,
		func(g *game.Stack) error { recipes = Stacking(g); return nil },
		func(g *game.King) error { recipes = King(g); return nil })
	return recipes, err
}

// Describe returns what is known of a workload that the output of "go test" names.
func Describe(games game.Set, gameName, name string) result.Info {
	recipes, _ := Of(games, gameName) // an unknown game's workloads go undescribed
	for _, recipe := range recipes {
		if recipe.Name == name {
			return recipe.Info
		}
	}
	return result.Info{Name: name, Kind: result.Input}
}
