//go:build unix

package casefile

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/testutil"
)

func TestMovesStayWithinTheirBuffers(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	textFence, moveFence := testutil.NewFence(t, 1024), testutil.NewFence(t, 1024)
	for count := 1; count < 200; count++ {
		var want []king.Move
		var text []byte
		for range count {
			move := king.Move(random.IntN(4 + 4*(count%2))) // short lines fill a block with the most moves
			want, text = append(want, move), append(text, move.String()+"\n"...)
		}
		for _, atEnd := range []bool{false, true} {
			fenced := testutil.Against(textFence, atEnd, append([]byte("0\n"), text...))
			moves := testutil.Against(moveFence, atEnd, make([]king.Move, len(text)/2+moveSlack))
			end, n := scanMoves(fenced, 2, moves, new(stopList), 1)[0].lineStart(fenced)
			require.Equal(t, want[:n], moves[:n])
			require.Less(t, len(fenced)-end, vectorBlock+len("RT"))
		}
	}
}

func TestCasesStayWithinTheirText(t *testing.T) {
	fence := testutil.NewFence(t, 1024)
	for _, end := range windowEndings {
		whole := strings.ReplaceAll("A1 B2 36\n"+strings.Repeat("R\nLB\nB\n", 12), "\n", end)
		whole += whole + "B1 H8 1000000" + end + strings.Repeat("T"+end, 20)
		for length := range len(whole) {
			var b Batch[king.Case]
			used, _ := cleanKingCases(testutil.Against(fence, true, []byte(whole[:length])), 1, &b)
			require.Equal(t, strings.ReplaceAll(whole[:used], end, "\n"), textOf(b.Cases, (*king.Case).Append))
		}
	}
}

func TestRowsStayWithinTheirBuffers(t *testing.T) {
	textFence, cellFence := testutil.NewFence(t, 1024), testutil.NewFence(t, 1024)
	for size := 1; size < 14; size++ {
		board := strings.Repeat(strings.Repeat("2 ", size-1)+"1\n", size) + "1 1 1\n"
		for length := 1; length <= len(board); length++ {
			cells := testutil.Against(cellFence, true, make([]stack.Colour, size*size+rowSlack))
			end, rows := cleanRows(testutil.Against(textFence, true, []byte(board[:length])), 0, size, cells)
			require.Equal(t, 2*size*rows, end)
			require.GreaterOrEqual(t, rows, min(size, (length-6)/(2*size)))
		}
	}
}
