package stack

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestValidateNamesTheFault(t *testing.T) {
	valid := Case{Size: 2, Cells: []Colour{White, Red, Blue, White}, Stack: 2, Turns: 1}
	valid.Pieces = []Piece{{0, 0, Up}, {1, 1, Left}}
	require.NoError(t, valid.Validate())
	require.ErrorContains(t, valid.WithinJudgeLimits(), "board size")
	for cause, spoil := range map[string]func(*Case){
		"board size":        func(c *Case) { c.Size = 0 },
		"number of pieces":  func(c *Case) { c.Pieces = nil },
		"stack height":      func(c *Case) { c.Stack = 1 },
		"number of turns":   func(c *Case) { c.Turns = MaxTurns + 1 },
		"number of cells":   func(c *Case) { c.Cells = c.Cells[1:] },
		"unknown colour":    func(c *Case) { c.Cells[3] = 3 },
		"off the board":     func(c *Case) { c.Pieces[0].Col = 2 },
		"unknown direction": func(c *Case) { c.Pieces[1].Dir = 4 },
		"earlier piece":     func(c *Case) { c.Pieces[1] = c.Pieces[0] },
	} {
		c := valid.Clone()
		spoil(&c)
		assert.ErrorContains(t, c.Validate(), cause)
	}
}
