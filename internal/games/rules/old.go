package rules

// Plan plays the next go, which must be the given piece's. Use PlayMove.
func (g *Stack) Plan(int32) StackMove {
	g.Ends, g.Case.Turns = false, g.Turn+1
	g.PlayMove()
	return g.Move
}

// Apply returns the load and the height of the go that Plan has played.
func (g *Stack) Apply(m *StackMove) (load, height int) {
	if m.Load == 0 {
		return 0, 0
	}
	return m.Load, g.Height(m.To)
}
