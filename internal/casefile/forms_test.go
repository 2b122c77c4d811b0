package casefile

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// asPeopleSave writes cases in a random mix of the tolerated forms, and returns
// how many answers it pasted.
func asPeopleSave(random *rand.Rand, cases []string, answers []string) (text string, pasted int) {
	if random.IntN(3) == 0 {
		text = fmt.Sprintln(len(cases))
	}
	for _, c := range cases {
		text += pick(random, "", "", "\n", "Case 2:\n", "예제 입력 1\n", "# 4 5\n", "// R\n",
			strings.Repeat("-", 200)+"\n", "\ufeff")
		switch random.IntN(5) {
		case 0:
			c = strings.ReplaceAll(strings.TrimSpace(c), "\n", " ") + "\n"
		case 1:
			c = strings.ToLower(c)
		case 2:
			c = strings.ReplaceAll(c, "\n", pick(random, " \n", "\n\n", "\n\u00a0\n", "\n\t", ",\n"))
		}
		text += strings.ReplaceAll(c, " ", pick(random, " ", " ", "\t", ", ", ",", "\u00a0", "\u3000", "  "))
		if random.IntN(2) == 0 {
			text += pick(random, "", "Output\n") + pick(random, answers...) + "\n"
			pasted++
		}
	}
	text = strings.ReplaceAll(text, "\n", pick(random, "\n", "\n", "\r\n", "\r"))
	if random.IntN(3) == 0 {
		text = strings.TrimRight(text, "\r\n")
	}
	if order := random.IntN(8); order < 2 {
		var encoded []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
			encoded = []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian}[order].AppendUint16(encoded, unit)
		}
		text = string(encoded)
	}
	return text, pasted
}

func checkForms[C any](t *testing.T, syntax Syntax[C], pool []C, appendCase func(*C, []byte) []byte,
	answer string, answers ...string,
) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		var clean []string
		for range 1 + random.IntN(5) {
			clean = append(clean, string(appendCase(&pool[random.IntN(len(pool))], nil)))
		}
		text, pasted := asPeopleSave(random, clean, answers)
		for _, blockSize := range []int{2 + random.IntN(9), 50 + random.IntN(900), 1 << 15} {
			file, err := readInBlocks(syntax, text, blockSize)
			require.NoError(t, err, "%q", text)
			require.Equal(t, strings.Join(clean, ""), textOf(file.Cases, appendCase), "%q", text)
			require.Len(t, file.Claims, pasted, "%q", text)
			for _, claim := range file.Claims {
				require.Equal(t, answer, claim.Answer)
			}
		}
	}
}

func TestAnyMixOfFormsReadsAsTheCleanFile(t *testing.T) {
	checkForms(t, Stack(), examples(stackCases, 40), (*stack.Case).Append, "-1\n",
		"-1", "=> -1", "->-1", "(-1)", "-1 # none")
	checkForms(t, King(), examples(kingCases, 40), (*king.Case).Append, "A1\nH8\n",
		"A1\nH8", "(A1, H8)", "( a1,h8 )", "=> (A1, H8)", "-> A1 H8")
}

func TestLabelsInOtherEncodings(t *testing.T) {
	for _, label := range []string{
		"\xbf\xb9\xc1\xa6 \xc0\xd4\xb7\xc2 1", "\x93\xfc\x97\xcd\x97\xe1 1", "Entr\xe9e\xa01",
		strings.Repeat("가", maxLabel/3),
	} {
		file, err := read(King(), label+"\nA1\xa0A2\xa01\nR\n")
		require.NoError(t, err)
		assert.Equal(t, "A1 A2 1\nR\n", textOf(file.Cases, (*king.Case).Append))
	}
}

func TestClaimsNameTheirCaseAndLine(t *testing.T) {
	const text = "1 1\n0\n1 1 1\n1 1\n0\n1 1 2\n\n=> 7\n1 1 0 1 1 3 -> +08\n"
	for blockSize := range len(text) {
		file, err := readInBlocks(Stack(), text, blockSize)
		require.NoError(t, err)
		assert.Equal(t, []Claim{{Case: 1, Line: 8, Answer: "7\n"}, {Case: 2, Line: 9, Answer: "8\n"}}, file.Claims)
	}
}

func TestByteOrderMarkThatArrivesInPieces(t *testing.T) {
	text := "\xff\xfeA\x001\x00 \x00B\x002\x00 \x000\x00"
	file, err := ReadAll(t.Context(), King(), "f", iotest.OneByteReader(strings.NewReader(text)))
	require.NoError(t, err)
	assert.Equal(t, "A1 B2 0\n", textOf(file.Cases, (*king.Case).Append))
}

func TestLongCasesAreJoinedFromTheirSegments(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var cases []king.Case
	for _, length := range []int{3, 400_000, minSegment, 0, 250_000, 9} {
		c := king.Case{King: 5, Stone: 9}
		for range length {
			c.Moves = append(c.Moves, king.Move(random.IntN(8)))
		}
		cases = append(cases, c)
	}
	text := textOf(cases, (*king.Case).Append)
	for _, form := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
		file, err := read(King(), form)
		require.NoError(t, err)
		assert.True(t, text == textOf(file.Cases, (*king.Case).Append), "the cases differ")
	}
}
