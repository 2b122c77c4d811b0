package replay

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/smallcase"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/testutil/browsertest"
)

func readBoard(t *testing.T, path string) *stack.Case {
	t.Helper()
	cases, err := game.NewGame2().Read(t.Context(), path, func(string) {})
	require.NoError(t, err)
	return &cases[0]
}

func writePage[C any](t *testing.T, g Game[C], c *C, options PageOptions, mistakes ...string) string {
	t.Helper()
	for _, name := range mistakes {
		f, err := g.Faults.Find(name)
		require.NoError(t, err)
		options.Mistakes = append(options.Mistakes, f...)
	}
	page, err := g.Page(t.Context(), c, options)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "page.html")
	require.NoError(t, os.WriteFile(path, page, 0o666))
	return path
}

// seenOn reads a board as a person does, from where the pieces and their arrows
// are drawn. It gives "row col d level" for each piece.
func seenOn(page *browsertest.Page, track int) string {
	return browsertest.Eval[string](page, fmt.Sprintf(`(() => {
		for (const animation of document.getAnimations()) animation.finish();
		const board = document.querySelectorAll(".board")[%d];
		const cells = [...board.querySelectorAll(".cell")].map(cell => cell.getBoundingClientRect());
		const size = Math.sqrt(cells.length);
		const pieces = [...board.querySelectorAll(".piece")].map(piece => {
			const box = piece.querySelector("rect").getBoundingClientRect();
			const arrow = piece.querySelector("path").getScreenCTM();
			const x = box.x + box.width / 2, y = box.y + box.height / 2;
			const d = Math.abs(arrow.a) > Math.abs(arrow.b) ? (arrow.a > 0 ? 1 : 2) : (arrow.b < 0 ? 3 : 4);
			return {y, d, cell: cells.findIndex(c => c.left < x && x < c.right && c.top < y && y < c.bottom)};
		});
		return pieces.map(p => [Math.floor(p.cell / size) + 1, p.cell %% size + 1, p.d,
			pieces.filter(q => q.cell === p.cell && q.y >= p.y).length].join(" ") + "\n").join("");
	})()`, track))
}

func stateOf(p *faults.StackPlay) string {
	return string((&stack.Result{Pieces: p.AppendPosition(nil)}).AppendState(nil))
}

func textOf(page *browsertest.Page, selector string) string {
	return browsertest.Eval[string](page, fmt.Sprintf("document.querySelector(%q).textContent", selector))
}

func lookAt(t *testing.T, page *browsertest.Page, name string) {
	t.Helper()
	page.Resize(360, 740)
	assert.False(t, browsertest.Eval[bool](page, "document.documentElement.scrollWidth > innerWidth"),
		"%s is too wide for a phone", name)
	page.Screenshot(name + "-phone")
	page.Resize(1280, 800)
	page.Screenshot(name)
}

func TestPageInABrowser(t *testing.T) {
	g, small := Stack(stack.AnyMoves), readBoard(t, "testdata/blocked.in")
	const hostile = `</script><img src=x onerror="console.error(1)">`
	page := browsertest.Open(t, writePage(t, g, small, PageOptions{
		Title: hostile, Input: hostile, Expected: "3", Printed: hostile, Output: hostile, Hints: []string{hostile},
	}))
	for _, selector := range []string{"h1", "#printed", "#input", "#output"} {
		assert.Equal(t, hostile, textOf(page, selector))
	}
	assert.Contains(t, textOf(page, "#mistake"), "Expected 3, but got "+hostile+". "+hostile)
	lookAt(t, page, "unnamed")

	// Step through the game, and back, and let it play.
	var play faults.StackPlay
	play.Start(stack.AnyMoves, small)
	states := []string{stateOf(&play)}
	require.Equal(t, states[0], seenOn(page, 0))
	for play.PlayMove() {
		page.Do(chromedp.KeyEvent(kb.ArrowRight))
		states = append(states, stateOf(&play))
		require.Equal(t, stateOf(&play), seenOn(page, 0), "move %d", len(states)-1)
	}
	assert.Equal(t, "The game is over: the answer is 3.", textOf(page, ".over"))
	assert.Contains(t, textOf(page, ".rule"), "even in mid-turn")
	page.Do(chromedp.Click(chromedp.CSS("#back")))
	assert.Equal(t, states[len(states)-2], seenOn(page, 0))
	page.Do(chromedp.KeyEvent(kb.Home), chromedp.KeyEvent(kb.ArrowDown))
	assert.Equal(t, states[4], seenOn(page, 0))
	browsertest.Eval[string](page, `document.getElementById("speed").value = "600"`)
	page.Do(chromedp.Click(chromedp.CSS("#play")), chromedp.WaitVisible(chromedp.CSS(".over")))
	assert.Equal(t, states[len(states)-1], seenOn(page, 0))

	// A mistake opens where it first shows.
	page.Load(writePage(t, g, small, PageOptions{Title: "A counterexample for newgame2", Printed: "26"}, "turns-twice"))
	assert.Equal(t, "Turn 2 of 26, piece 1", textOf(page, "#where"))
	assert.Equal(t, states[5], seenOn(page, 0))
	assert.Equal(t, states[4], seenOn(page, 1))
	lookAt(t, page, "mistake")

	// A long game, opened at a turn and scrubbed.
	long := readBoard(t, "../../testutil/testdata/boundary/newgame2/ends-at-1000.in")
	page.Load(writePage(t, g, long, PageOptions{Title: "newgame2", Turn: 700}))
	assert.Equal(t, "Turn 700 of 1000, piece 1", textOf(page, "#where"))
	browsertest.Eval[bool](page, `{ const s = document.getElementById("scrub"); s.value = 4321;
		s.dispatchEvent(new Event("input")) }`)
	play.Start(stack.AnyMoves, long)
	for range 4321 {
		play.PlayMove()
	}
	assert.Equal(t, stateOf(&play), seenOn(page, 0))

	// Space plays and pauses, whatever was clicked or typed before it.
	requireSpacePlays := func() {
		t.Helper()
		for _, label := range []string{"Pause", "Play"} {
			page.Do(chromedp.KeyEvent(" "))
			require.Equal(t, label, textOf(page, "#play"))
		}
	}
	for _, control := range []string{"#forward", "#first", "#scrub", "summary", "#jump button"} {
		if control == "#jump button" {
			page.Do(chromedp.Click(chromedp.CSS("#turn")), chromedp.KeyEvent("12"))
		}
		page.Do(chromedp.Click(chromedp.CSS(control)))
		requireSpacePlays()
	}
	page.Do(chromedp.Click(chromedp.CSS("#turn")), chromedp.KeyEvent(kb.End+"3"+kb.Enter))
	assert.Equal(t, "Turn 123 of 1000, piece 1", textOf(page, "#where"))
	requireSpacePlays()

	page.Do(chromedp.Click(chromedp.CSS("#last")))
	final, err := os.ReadFile("../../testutil/testdata/boundary/newgame2/ends-at-1000.state")
	require.NoError(t, err)
	assert.Equal(t, strings.TrimPrefix(string(final), "1000\n"), seenOn(page, 0))
	lookAt(t, page, "long")

	page.Load(writePage(t, g, long, PageOptions{Title: "newgame2"}, "limit-999"))
	assert.Equal(t, "Turn 1000 of 1000, piece 1", textOf(page, "#where"))
	lookAt(t, page, "limit")

	walk := king.Case{King: king.At(5, 0), Stone: king.At(6, 0), Moves: []king.Move{king.R, king.R, king.T}}
	page.Load(writePage(t, King(), &walk, PageOptions{Title: "king"}, "king-not-restored"))
	assert.Equal(t, "Move 2 of 3", textOf(page, "#where"))
	assert.Equal(t, "G1 KH1 S", textOf(page, ".stacks"))
	assert.Equal(t, "H1 SK", textOf(page, ".track + .track .stacks"))
	lookAt(t, page, "king")

	assert.Empty(t, page.Errors())
	assert.Empty(t, page.Requests())
}

func TestPageRefusesWhatItCannotDraw(t *testing.T) {
	wide := smallcase.RandomBoard(rand.New(rand.NewPCG(1, 1)), maxPageSize+1, 4)
	_, err := Stack(stack.AnyMoves).Page(t.Context(), &wide, PageOptions{})
	require.ErrorContains(t, err, "too large to draw")

	endless := king.Case{Stone: 63, Moves: make([]king.Move, maxPageMoves+1)}
	_, err = King().Page(t.Context(), &endless, PageOptions{})
	assert.ErrorContains(t, err, "too long to draw")
}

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

func TestALoadIsNamedInPlainWords(t *testing.T) {
	pieces := make([]int32, 28)
	for i := range pieces {
		pieces[i] = int32(27 - i)
	}
	for count, want := range map[int]string{
		1: "piece 28", 2: "pieces 28 and 27", 3: "pieces 28, 27 and 26", 28: "28 pieces",
	} {
		assert.Equal(t, want, inWords(pieces[:count]))
	}
	assert.Equal(t, " The stack there has 28 pieces, with 28 at the bottom and 1 on top.", describePile(pieces))
}
