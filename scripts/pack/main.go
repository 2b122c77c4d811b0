// Pack makes the cases of one game's pack and stores them in internal/judge/pack/data. Run it from
// the top of the repository. Choosing takes a few minutes; with -endings it makes the endings instead.
//
//	go run ./scripts/pack [-endings] GAME
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/smallcase"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/judge/pack/mutant"
)

func main() {
	endings := flag.Bool("endings", false, "make the cases that end on each cell, not the chosen ones")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: go run ./scripts/pack [-endings] GAME")
	}
	onStack, onKing := buildStack, buildKing
	if *endings {
		onStack, onKing = buildStackEndings, buildKingEndings
	}
	if err := game.Builtin().With(flag.Arg(0), onStack, onKing); err != nil {
		log.Fatal(err)
	}
}

func buildStack(g *game.Stack) error {
	rule := g.Rule
	ch := &chooser[stack.Case]{space: smallcase.Stack(rule), faults: faults.Stack(rule), lab: mutant.Stack(rule)}
	long, err := longBoards(g, ch)
	if err != nil {
		return err
	}
	return build(g, ch, append(boardSlots(rule, ch), long...))
}

func buildKing(g *game.King) error {
	ch := &chooser[king.Case]{space: smallcase.King(), faults: faults.King(), lab: mutant.King()}
	return build(g, ch, kingSlots(ch))
}

func build[C, R any](g *game.Game[C, R], ch *chooser[C], slots []slot[C]) error {
	if err := ch.fill(slots); err != nil {
		return err
	}
	return store(g, g.Name, slots)
}

func store[C, R any](g *game.Game[C, R], name string, slots []slot[C]) error {
	var text []byte
	for _, s := range slots {
		text = g.AppendCase(&s.c, append(text, "# "+s.name+"\n"...))
	}
	return fileutil.Write(filepath.Join("internal", "judge", "pack", "data", name+".txt"), text)
}

// buildStackEndings stores, for each cell of the largest board, a game that ends there. It takes only
// games whose answer changes for a program that misses an ending on that cell.
func buildStackEndings(g *game.Stack) error {
	const size = stack.JudgeMaxSize
	space, set := smallcase.Stack(g.Rule), faults.Stack(g.Rule)
	random := rand.New(rand.NewPCG(1, 1))
	slots := make([]slot[stack.Case], size*size)
	for missing := len(slots); missing > 0; {
		drawn := space.Draw(random, smallcase.MaxScale)
		for _, c := range space.Mirrors(&drawn) {
			cell := -1 // on which the game first ends
			blind := &faults.Fault{Stack: faults.StackEdits{Landed: func(p *faults.StackPlay) {
				row, col := p.RowCol(p.Move.To)
				if p.Ends && cell < 0 {
					cell = row*size + col
				}
				p.Ends = p.Ends && row*size+col != cell
			}}}
			if set.Shows(&c, blind) && slots[cell].name == "" {
				slots[cell] = slot[stack.Case]{name: fmt.Sprintf("ends-on-%02d-%02d", cell/size+1, cell%size+1), c: c}
				missing--
				break // so that no two cases are the same game
			}
		}
	}
	return store(g, g.Name+"-endings", slots)
}

// buildKingEndings stores 64 walks that push the stone, in which the king and the stone each end on every square.
func buildKingEndings(g *game.King) error {
	space, set := smallcase.King(), faults.King()
	random := rand.New(rand.NewPCG(1, 1))
	var slots []slot[king.Case]
	isTaken := func(part int, square string) bool { // a name is ends-on-KING-STONE
		endsThere := func(s slot[king.Case]) bool { return strings.Split(s.name, "-")[part] == square }
		return slices.ContainsFunc(slots, endsThere)
	}
	for n := 1; len(slots) < 64; n++ {
		c := space.Draw(random, n%4) // in longer walks the stone nearly always ends on the edge
		kingSquare, stoneSquare, _ := strings.Cut(set.Answer(&c), " ")
		if stoneSquare != c.Stone.String() && !isTaken(2, kingSquare) && !isTaken(3, stoneSquare) {
			slots = append(slots, slot[king.Case]{name: "ends-on-" + kingSquare + "-" + stoneSquare, c: c})
		} else if n%20_000 == 0 { // the squares that are left may make no pair
			slots = slots[1:]
		}
	}
	slices.SortFunc(slots, func(a, b slot[king.Case]) int { return strings.Compare(a.name, b.name) })
	return store(g, g.Name+"-endings", slots)
}
