package check

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUntidyAnswers(t *testing.T) {
	for text, want := range map[string]string{
		"7\r-1\r":                                      "7 -1",
		"a1\u00a0h8\u2028":                             "A1 H8",
		"(A1, A2)\n":                                   "A1 A2",
		"=> 9\n-> -1\nanswer: 3 // why: 4":             "9 -1 3",
		"예제 출력 1\n7\nTC 2\n8 # stale":                  "7 8",
		"\xbf\xb9\xc1\xa6 1\n7":                        "7", // a label in another encoding
		"Case #1: 7\n#2 -1\n#3 A1\nA2\n# 4 is missing": "7 -1 A1 A2",
		"[Output]\n7\n-----\n":                         "7",
	} {
		got, err := parseAnswers("a.out", text)
		require.NoError(t, err, text)
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
	for _, text := range []string{"7 or 8", "A1 Z9", "7.0", "７", `"7"`, "7\x1a", "A\x001\x00"} {
		_, err := parseAnswers("a.out", "\n"+text)
		assert.ErrorContains(t, err, "a.out:2: expected an answer", text)
	}
}
