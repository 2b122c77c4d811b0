package lockstep

import (
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// SurveyKernels are the assembly of a machine whose boards are lanes.SurveyedBoards.
type SurveyKernels struct {
	Round   func(groups **lanes.Group, count int)
	FromTop bool
	Islands *IslandKernels[lanes.Vector, lanes.SurveyedBoards]
	// Survey writes the surroundings of each cell to board, in whole pairs of rows. It
	// reads a row before cells, and two rows and a vector after them.
	Survey func(board *byte, cells *stack.Colour, edges *lanes.Edges, size int)
}

// Machine returns a machine for one engine.
func (k SurveyKernels) Machine(rule stack.Rule, missing error) Machine[lanes.Vector, lanes.SurveyedBoards] {
	return Machine[lanes.Vector, lanes.SurveyedBoards]{
		Rule: rule, MaxSize: lanes.MaxSize, Pitch: lanes.Pitch, Groups: lanes.Groups, Missing: missing,
		Round: k.Round, FromTop: k.FromTop, Islands: k.Islands, Boards: &surveyor{SurveyKernels: k, scratch: new(lanes.Survey)},
	}
}

type surveyor struct {
	SurveyKernels
	scratch *lanes.Survey
	edges   [lanes.MaxSize + 1]*lanes.Edges // for each size, once it has come
}

func (s *surveyor) Put(g *lanes.Group, lane int, c *stack.Case) {
	if s.edges[c.Size] == nil {
		s.edges[c.Size] = newEdges(c.Size)
	}
	copy(s.scratch.Cells[:], c.Cells)
	board := &g.Boards[lane]
	board[lanes.Nowhere] = lanes.Idle<<4 | lanes.Idle
	s.Survey(&board[lanes.FirstCell], &s.scratch.Cells[0], s.edges[c.Size], c.Size)
	g.Around[lane] = board[g.Now.Cell[0][lane]]
}

func newEdges(size int) *lanes.Edges {
	edges := new(lanes.Edges)
	for cell := range size * size {
		for d := range stack.Down + 1 {
			rows, cols := d.Step()
			row, col := cell/size+rows, cell%size+cols
			if min(row, col) < 0 || max(row, col) >= size {
				edges[d][cell/size*lanes.Pitch+cell%size] = stack.Blue
			}
		}
	}
	return edges
}
