package casefile

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

const (
	oneKing  = "A1 A2 1\nR\n"
	oneBoard = "2 1\n0 1\n2 0\n1 1 1\n"
)

func TestCaseAfterALabel(t *testing.T) {
	long := "A1 H8 3000" + strings.Repeat(" RT", 3000)
	for _, label := range []string{
		"Case 2: ", "Case #2:", "#2: ", "2: ", "input = ", "예제 입력 2: ", "输入：", "**Input:** ", "Case 2: input:\u00a0",
		"\xc0\xd4\xb7\xc2: ",
	} {
		for _, second := range []string{"A1 H8 1 T", "a1,h8,1 // T below\nT", long} {
			want, err := read(King(), oneKing+second)
			require.NoError(t, err)
			got, err := readInBlocks(King(), oneKing+label+second, 7)
			require.NoError(t, err, label)
			assert.Equal(t, want, got, label)
		}
		for _, second := range []string{oneBoard, "2 1 0 1 2 0 1 1 1", "2 1 stack=4\n0 1\n2 0\n1 1 1"} {
			file, err := read(Stack(), oneBoard+label+second)
			require.NoError(t, err, label)
			assert.Equal(t, oneBoard+oneBoard, textOf(file.Cases, (*stack.Case).Append), label)
		}
	}
}

func TestLabelsThatHoldNothing(t *testing.T) {
	for _, label := range []string{
		"TC 1", "Test: 3", "in", "Q:", "1)", "[2]", "--- 3 ---", "Case 3: 4 pieces meet", "Case 4: 2 3 and more",
		"Case 5: from A1 to H8", "Saved 2024-01-05 12:30:45", "2024-01-05", "https://example.com/problem/1063",
		"Sample Output 2:", "Output file: case1.out", "Answer: unknown", "Outline: 3", "Samples 1, 2, 3", "> Case 2",
		"# A1 H8 1 T", "// Case 2: 2 1", "#2 1", "# answer: 7",
	} {
		kings, err := read(King(), label+"\n"+oneKing+label+"\n"+oneKing)
		require.NoError(t, err, label)
		assert.Equal(t, oneKing+oneKing, textOf(kings.Cases, (*king.Case).Append), label)
		boards, err := read(Stack(), label+"\n"+oneBoard+label+"\n"+oneBoard)
		require.NoError(t, err, label)
		assert.Len(t, boards.Cases, 2, label)
		assert.Empty(t, append(kings.Claims, boards.Claims...), label)
	}
}

func TestAnswerAfterALabel(t *testing.T) {
	for _, label := range []string{
		"answer: ", "ANS:", "Expected output: ", "Output 2: ", "answer = ", "result => ", "answer: -> ", "정답: ",
		"예제 출력 1: ", "**Answer:** ", "- expected_result: ",
	} {
		boards, err := read(Stack(), oneBoard+label+"77 # stale\n"+oneBoard)
		require.NoError(t, err, label)
		assert.Equal(t, []Claim{{Case: 0, Line: 5, Answer: "77\n"}}, boards.Claims, label)
		for _, answer := range []string{"B1 A2", "(b1, a2)", "B1\nA2"} {
			kings, err := read(King(), oneKing+label+answer)
			require.NoError(t, err, label)
			assert.Equal(t, []Claim{{Case: 0, Line: 3, Answer: "B1\nA2\n"}}, kings.Claims, label)
		}
	}
}

func TestLabelsThatCouldHoldACaseAreRefused(t *testing.T) {
	kings, boards := map[string]refusal{}, map[string]refusal{}
	for line, cause := range map[string]string{
		`"A1 H8 1 T"`: "in quotes", `“A1 H8 1`: "in quotes", `text = "A1 H8 1\nT"`: "in quotes",
		`{"king": "A1", "stone": "H8", "moves": ["T"]}`: "in quotes",
		"[a1, h8, 1, t]": "in brackets", "Ａ１　Ｈ８　１　Ｔ": "full-width", "Case 2: Ａ１ Ｈ８ １ Ｔ": "full-width",
		"> A1 H8 1": `quoted with "> "`, "Case 2 A1 H8 1 T": "colon", "A1H8 1 T": "colon", "А1 Н8 1 Т": "ASCII",
		"\u200eA1 H8 1 T": `\u200e`, "Case 2: I9 H8 1 T": "A1 to H8", `answer: "B1 A2"`: "as the answer",
	} {
		kings[line] = refusal{oneKing + line + "\n" + oneKing, 3, cause, 1}
	}
	for line, cause := range map[string]string{
		`"2 1`: "in quotes", `'2 1\n0 1\n2 0\n1 1 1'`: "in quotes", "[2, 1]": "in brackets",
		"board = [[0, 1], [2, 0]]": "in brackets", "２ １": "full-width", "> 2 1": `quoted with "> "`,
		">2 1": `quoted with "> "`, "| 2 | 1 |": "colon", "Case 2 2 1 0 1 2 0 1 1 1": "colon",
		"row: 0 0 1 2": "stray row", "answer: 7 turns": "as the answer",
	} {
		boards[line] = refusal{oneBoard + line + "\n" + oneBoard, 5, cause, 1}
	}
	checkRefusals(t, King(), kings)
	checkRefusals(t, Stack(), boards)
}

func TestCommentsGoAnywhere(t *testing.T) {
	for _, comment := range []string{" # 1 1", "#R", " // R", "//", "\n# a line of its own", " # a\u00a0b // c"} {
		kings, err := read(King(), strings.ReplaceAll(oneKing+oneKing, "\n", comment+"\n"))
		require.NoError(t, err, comment)
		assert.Equal(t, oneKing+oneKing, textOf(kings.Cases, (*king.Case).Append))
		boards, err := read(Stack(), strings.ReplaceAll(oneBoard+"7\n"+oneBoard, "\n", comment+"\n"))
		require.NoError(t, err, comment)
		assert.Equal(t, oneBoard+oneBoard, textOf(boards.Cases, (*stack.Case).Append))
		assert.Len(t, boards.Claims, 1)
	}
}

func TestAllOfUnicodesWhiteSpace(t *testing.T) {
	const text = "Case 1\n# none\n" + oneBoard + "Case 2: " + oneBoard
	for r := range rune(0x3001) {
		if !unicode.Is(unicode.White_Space, r) {
			continue
		}
		replaced := " "
		if strings.ContainsRune("\n\v\f\r\u0085\u2028\u2029", r) {
			replaced = "\n"
		}
		file, err := readInBlocks(Stack(), strings.ReplaceAll(text, replaced, string(r)), 5)
		require.NoError(t, err, "%U", r)
		assert.Equal(t, oneBoard+oneBoard, textOf(file.Cases, (*stack.Case).Append), "%U", r)
	}
}

func TestControlBytesHaveTheirCause(t *testing.T) {
	checkRefusals(t, King(), map[string]refusal{
		"ctrl-z":        {oneKing + "\x1a", 3, "Ctrl-Z", 1},
		"little-endian": {"A\x001\x00", 1, "UTF-16 with no byte order mark", 0},
		"big-endian":    {"\x00A\x001", 1, "UTF-16 with no byte order mark", 0},
		"colours":       {"\x1b[1m" + oneKing, 1, "colour code", 0},
	})
}
