package chunks

// The tests use package gen, which imports this one.
var (
	PlayWindow = (*Player).playWindow
	EdgesOf    = edgesOf
)

const OuterColumn, OuterRow = outerColumn, outerRow
