package casefile

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type refusal struct {
	text  string
	line  int
	cause string
	kept  int // cases before the fault
}

func checkRefusals[C any](t *testing.T, syntax Syntax[C], refusals map[string]refusal) {
	for name, want := range refusals {
		t.Run(name, func(t *testing.T) {
			for _, blockSize := range []int{2, 7, 1 << 15} {
				for _, lineBreak := range []string{"\n", "\r\n", "\r"} {
					file, err := readInBlocks(syntax, strings.ReplaceAll(want.text, "\n", lineBreak), blockSize)
					fault, ok := errors.AsType[*Error](err)
					require.True(t, ok, "got %v", err)
					assert.Equal(t, want.line, fault.Line, "%v", err)
					assert.ErrorContains(t, err, want.cause)
					assert.Len(t, file.Cases, want.kept)
				}
			}
		})
	}
}

func TestBadStackingFiles(t *testing.T) {
	const board, good = "0 1\n2 0\n", "2 1\n0 1\n2 0\n1 1 1\n"
	checkRefusals(t, Stack(), map[string]refusal{
		"empty":               {"", 1, "no case", 0},
		"labels only":         {"Case 1:\n\n# none\n", 3, "no case", 0},
		"count only":          {"3\n", 1, "no case", 0},
		"count too high":      {"2\n" + good, 5, "expected 2 cases", 1},
		"count too low":       {"1\n" + good + good + good, 6, "the count on line 1 says 1", 1},
		"count of none":       {"0\n" + good, 1, "number of cases", 0},
		"header on two lines": {"2\n1\n" + board, 2, "header goes on one line", 0},
		"size too large":      {"4097 1\n", 1, "from 1 to 4096", 0},
		"size overflows":      {"18446744073709551618 1\n" + board + "1 1 1\n", 1, "board size", 0},
		"too many pieces":     {"2 5\n", 1, "from 1 to 4", 0},
		"turns past limit":    {"2 1 turns=1000000000000000001\n", 1, "turns=", 0},
		"stack of one":        {"2 1 stack=1\n" + board + "1 1 1\n", 1, "stack=", 0},
		"option twice":        {"2 1 stack=2 stack=3\n", 1, "at most once", 0},
		"unknown option":      {"2 1 height=3\n", 1, "stack=H or turns=T", 0},
		"colour 3":            {"2 1\n0 3\n2 0\n1 1 1\n", 2, "colour", 0},
		"last colour 3":       {"3 1\n0 0 0\n0 0 0\n0 0 3\n1 1 1\n", 4, "colour", 0},
		"cells run together":  {"2 1\n21\n", 2, "spaces between", 0},
		"short row":           {"2 1\n0\n2 0 1\n1 1 1\n", 2, "too short", 0},
		"long row":            {"2 1\n0 1 2\n0\n1 1 1\n", 2, "end of the line", 0},
		"row 0":               {"2 1\n" + board + "0 1 1\n", 4, "rows start at 1", 0},
		"column off":          {"2 1\n" + board + "1 3 1\n", 4, "column of piece 1", 0},
		"direction 5":         {"2 1\n" + board + "1 1 5\n", 4, "direction of piece 1", 0},
		"short piece":         {"2 1\n" + board + "1 1\n1\n", 4, "direction of piece 1", 0},
		"long piece":          {"2 1\n" + board + "1 1 1 7\n", 4, "end of the line", 0},
		"shared cell":         {"2 2\n" + board + "1 2 1\n1 2 3\n", 5, "distinct cells", 0},
		"cut short":           {good + "2 2\n" + board + "1 1 1\n\n", 8, "end of the file", 1},
		"half on one line":    {"2 1 0 1 2 0\n1 1 1\n", 1, "whole case", 0},
		"stray piece":         {good + "2 2 4\n", 5, "stray row or piece", 1},
		"stray row":           {good + "0 0 1 2\n", 5, "stray row", 1},
		"stray word":          {good + "R\n", 5, "next case", 1},
		"label inside":        {"2 1\nboard\n" + board + "1 1 1\n", 2, "colour", 0},
		"second answer":       {good + "7\n=> 7\n", 6, "second answer", 1},
		"answer first":        {"=> 7\n" + good, 1, "beneath its case", 0},
		"empty answer":        {good + "=>\n", 5, "expected an answer", 1},
		"answer overflows":    {good + "99999999999999999999\n", 5, "64 bits", 1},
		"king's file":         {"A1 A2 1\nR\n", 1, "king game", 0},
		"binary":              {good + "\x00\x01", 5, "binary", 1},
		"binary in a label":   {"PK\xc3 \x03\x04", 1, "binary", 0},
		"long token":          {"2 1\n" + strings.Repeat("0", maxToken+1), 2, "at most 64 bytes", 0},
		"long label":          {good + strings.Repeat("x", maxLabel+1) + "\n", 5, "at most 4096 bytes", 1},
	})
}

func TestBadKingFiles(t *testing.T) {
	const good = "A1 A2 2\nR\nLT\n"
	long := "A1 A2 100\n" + strings.Repeat("RT\n", 60)
	checkRefusals(t, King(), map[string]refusal{
		"same square":      {"B2 B2 1\nR\n", 1, "distinct", 0},
		"off the board":    {good + "I9 A1 1\nR\n", 4, "A1 to H8", 1},
		"row 0":            {"A0 A1 1\nR\n", 1, "A1 to H8", 0},
		"no count":         {good + "A1 A2\nR\n", 4, "number of moves", 1},
		"count past limit": {"A1 A2 1000000001\n", 1, "from 0 to 1000000000", 0},
		"negative count":   {"A1 A2 -1\n", 1, "from 0 to", 0},
		"unknown move":     {"A1 A2 2\nR\nU\n", 3, "move 2 of 2", 0},
		"letters swapped":  {long + "TR\n" + strings.Repeat("L\n", 39), 62, "move 61 of 100", 0},
		"three letters":    {long + "RTT\n" + strings.Repeat("L\n", 39), 62, "move 61 of 100", 0},
		"too few moves":    {"A1 A2 3\nR\nL\n" + good, 4, "fewer moves", 0},
		"cut short":        {long, 61, "move 61 of 100, found the end", 0},
		"stray move":       {good + "R\n", 4, "more moves", 1},
		"stray moves":      {good + "R L\n", 4, "stray move", 1},
		"extra on a line":  {"A1 A2 1 R L\n", 1, "more moves", 0},
		"stray number":     {good + "7\n", 4, "next case", 1},
		"half an answer":   {good + "B1\n" + good, 5, "rest of the answer", 1},
		"half at the end":  {good + "B1\n", 4, "rest of the answer", 1},
		"open bracket":     {good + "(B1, B2\n", 4, `")"`, 1},
		"second answer":    {good + "B1\nB2\nB1\n", 6, "second answer", 1},
		"stacking file":    {"4 4\n0 0 0 0\n", 1, "stacking game", 0},
	})
}

func readStrictly[C any](t *testing.T, syntax Syntax[C], text string) error {
	return (&sample[C]{syntax: syntax}).read(t.Context(), NewReader(syntax, "f", strings.NewReader(text), true))
}

func TestStrictKeepsToTheJudgesLimits(t *testing.T) {
	body := "\n" + strings.Repeat("0 0 0 0\n", 4) + "1 1 1\n1 2 1\n1 3 1\n1 4 1\n"
	require.NoError(t, readStrictly(t, Stack(), "4 4"+body))
	for _, text := range []string{
		"3 4\n", "13 4\n", "4 3\n", "4 11\n", "4 4 stack=5" + body, "4 4 turns=999" + body, "4 4" + body + "4 4" + body,
	} {
		assert.ErrorContains(t, readStrictly(t, Stack(), text), "--strict", text)
	}
	require.NoError(t, readStrictly(t, King(), "A1 A2 1\nR\n"))
	for _, text := range []string{"A1 A2 0\n", "A1 A2 51\n", "A1 A2 1\nR\nA1 A2 1\nR\n"} {
		assert.ErrorContains(t, readStrictly(t, King(), text), "--strict", text)
	}
}

func TestEndlessLinesAreRefused(t *testing.T) {
	for fill, cause := range map[endless]string{'7': "token", 'x': "label", '#': "label", 0xea: "label", 0: "binary"} {
		_, err := ReadAll(t.Context(), Stack(), "f", fill)
		assert.ErrorContains(t, err, cause)
	}
}

func TestMemoryFollowsTheBytesNotTheHeader(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, stackErr := read(Stack(), "4096 4000000\n")
	_, kingErr := read(King(), "A1 A2 1000000000\nR\n")
	runtime.ReadMemStats(&after)
	assert.ErrorContains(t, stackErr, "promises more")
	assert.ErrorContains(t, kingErr, "promises more")
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(4<<20),
		"a block or two, and not the 16 MiB and 1 GB that the headers promise")
}

func TestReadFailureIsNotTheEndOfTheFile(t *testing.T) {
	failing := io.MultiReader(strings.NewReader("A1 A2 1\nR\n"), iotest.ErrReader(errors.New("disk on fire")))
	file, err := ReadAll(t.Context(), King(), "f", failing)
	assert.EqualError(t, err, "cannot read f: disk on fire")
	assert.Len(t, file.Cases, 1)
}
