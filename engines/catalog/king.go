package catalog

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	kingavx2 "github.com/boardbench/boardbench/engines/king/avx2"
	"github.com/boardbench/boardbench/engines/king/bitboard"
	"github.com/boardbench/boardbench/engines/king/grid"
	"github.com/boardbench/boardbench/engines/king/neon"
	"github.com/boardbench/boardbench/engines/king/pairs"
	"github.com/boardbench/boardbench/engines/king/table"
)

// King returns the engines for king (Baekjoon 1063).
func King() []engines.Spec[king.Case, king.Result] {
	return []engines.Spec[king.Case, king.Result]{
		grid.Spec(),
		bitboard.Spec(),
		table.Spec(),
		pairs.Spec(),
		kingavx2.Spec(),
		neon.Spec(),
		kingAutoSpec(),
	}
}
