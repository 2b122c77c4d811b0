package growth

import (
	"encoding/binary"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func patternOf(parts ...string) (p pattern) {
	for i, part := range parts {
		p.parts[i] = textOf(part)
	}
	return p
}

func newMutator(donor string) *mutator {
	return &mutator{Rand: rand.New(rand.NewPCG(1, 2)), donor: func() text { return textOf(donor) }}
}

func TestAPatternShowsWhatItBuilds(t *testing.T) {
	keys := patternOf("{", "", "", "", "}")
	keys.parts[first] = slices.Concat(text{field(counter, 0, letters)}, textOf(":0,"))
	framed := patternOf("", "", "", "ab", "\xff")
	framed.parts[prefix] = text{field(rest, -1, be16), field(repeats, 0, decimal)}
	for _, c := range []struct {
		pattern      pattern
		shown, input string
	}{
		{patternOf("", "(", "x", ")"), `"(" × n + "x" + ")" × n`, "((x))"},
		{patternOf("a", "", "b", "", "\n"), `"ab\n"`, "ab\n"},
		{patternOf(), `""`, ""},
		{keys, `"{" + (letters(i) + ":0,") × n + "}"`, "{aaaa:0,aaab:0,}"},
		{framed, `be16(rest-1) + decimal(n) + "ab" × n + "\xff"`, "\x00\x0c00000002abab\xff"},
	} {
		assert.Equal(t, c.shown, c.pattern.String())
		assert.Equal(t, c.input, string(c.pattern.input(2)))
	}
}

func TestMutantsKeepTheirSizesAndLeaveTheirParentAlone(t *testing.T) {
	m := newMutator("<a b=\"c\">\x00\x00\x00\x05hello</a>\n")
	p := patternOf("GET /a?b=12 HTTP\r\n\x00\x03abc")
	for i := range 5000 {
		before := p.input(3)
		mutant := m.mutate(p)
		require.Equal(t, before, p.input(3))
		require.Positive(t, mutant.unit())
		require.Len(t, mutant.input(3), mutant.size(3), mutant)
		if i%10 == 0 && len(mutant.flat()) < 100 {
			p = mutant
		}
	}
}

func TestLengthsInASeedGrowWithTheRepeats(t *testing.T) {
	// The outer length counts the checksum, and the inner one does not.
	seed := patternOf("BOX\x00\x00\x00\x0a\x04\x00\x00\x00a", "b", "", "", "cdOK")
	m := newMutator("")
	for range 100 {
		input := pattern{parts: m.withLengths(seed.parts)}.input(300)
		if len(input) == seed.size(300) && binary.BigEndian.Uint32(input[3:]) == 309 &&
			binary.LittleEndian.Uint32(input[7:]) == 303 {
			return
		}
	}
	assert.Fail(t, "the two lengths were never both found")
}

func TestWordsAreWhatTheCodeLooksFor(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", `package p
func parse(s string) error {
	switch kind(s) {
	case atom.Table, '[', 0xcafe:
		return fmt.Errorf("a message")
	}
	return cut(s, "end if")
}`, 0)
	require.NoError(t, err)
	var words []string
	for _, word := range wordsOf(file.Decls[0].(*ast.FuncDecl)) {
		words = append(words, string(pattern{parts: [5]text{word}}.input(1)))
	}
	assert.ElementsMatch(t, []string{"table", "[", "\xca\xfe", "\xfe\xca", "end", "if", "end if"}, words)
}
