package replay

import (
	"context"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/smallcase"
)

func TestColourAddsOnlyColour(t *testing.T) {
	g, c := Stack(stack.AnyMoves), readBoard(t, "testdata/blocked.in")
	var plain, coloured strings.Builder
	require.NoError(t, g.Text(t.Context(), &plain, c, TextOptions{Board: true}))
	require.NoError(t, g.Text(t.Context(), &coloured, c, TextOptions{Board: true, Colour: true}))
	assert.NotContains(t, plain.String(), "\x1b")
	assert.Contains(t, coloured.String(), "\x1b[97;44m #")
	stripped := regexp.MustCompile("\x1b.*?m").ReplaceAllString(coloured.String(), "")
	assert.Equal(t, strings.Fields(plain.String()), strings.Fields(stripped))
}

func TestTextLimits(t *testing.T) {
	g, c := Stack(stack.AnyMoves), smallcase.RandomBoard(rand.New(rand.NewPCG(1, 1)), maxTextSize+1, 2)
	c.Turns = stack.MaxTurns
	require.ErrorContains(t, g.Text(t.Context(), io.Discard, &c, TextOptions{Board: true}), "too large to draw")

	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	assert.ErrorIs(t, g.Text(ctx, io.Discard, &c, TextOptions{Turn: stack.MaxTurns}), context.Canceled)
}
