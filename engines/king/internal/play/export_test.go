package play

// The tests use package gen, which imports this one.
var (
	PlayWindow = (*Chunker).playWindow
	IsAdrift   = isAdrift
	EdgesOf    = edgesOf
)

const OuterColumn, OuterRow = outerColumn, outerRow
