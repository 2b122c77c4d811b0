package report

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/testutil/browsertest"
)

// unfold opens all but the later workloads, which are more of the same.
const unfold = `document.querySelectorAll("details:not(.workload:nth-of-type(n+4))")
	.forEach((d) => d.open = true), true`

// assertLegible checks the page on a phone, a tablet and a desktop.
func assertLegible(t *testing.T, page *browsertest.Page, name string) {
	t.Helper()
	for _, width := range []int64{390, 880, 1440} {
		page.Resize(width, 800)
		browsertest.Eval[bool](page, `document.querySelectorAll("details").forEach((d) => d.open = false), true`)
		page.Screenshot(fmt.Sprint(name, "-", width))
		assert.Less(t, browsertest.Eval[int](page, "document.documentElement.scrollHeight"), 4000, "folded")

		browsertest.Eval[bool](page, unfold)
		assert.LessOrEqual(t, browsertest.Eval[int64](page, "document.documentElement.scrollWidth"), width)
		assert.Empty(t, browsertest.Eval[[]string](page, `Array.from(document.querySelectorAll(".wide .scroll, .says"))
			.filter((e) => e.checkVisibility() && e.scrollWidth > e.clientWidth + 1)
			.map((e) => e.textContent)`), "cut off")
		assert.Greater(t, browsertest.Eval[float64](page, `Math.min(...Array.from(document.querySelectorAll(".ratio"))
			.filter((e) => e.checkVisibility()).map((e) => e.getBoundingClientRect().width))`), 120.0, "charts")
	}
}

func TestPageInABrowser(t *testing.T) {
	t.Parallel()
	dir := rebuilt(t)
	page := browsertest.Open(t, filepath.Join(dir, PageFile))
	page.Screenshot("report")
	assert.Equal(t, "king "+oddName, browsertest.Eval[string](page, `document.querySelector(".where").textContent`))

	const isUnfolded = `document.getElementById("w0").checkVisibility()`
	assert.False(t, browsertest.Eval[bool](page, isUnfolded))
	assert.True(t, browsertest.Eval[bool](page, `document.querySelector(".finding").click(), `+isUnfolded))
	browsertest.Eval[bool](page, unfold)

	links := browsertest.Eval[[]string](page, `Array.from(document.links, (a) => a.getAttribute("href"))`)
	require.Contains(t, links, "profiles/king-input-grid.html")
	for _, link := range links {
		if strings.HasPrefix(link, "#") {
			assert.True(t, browsertest.Eval[bool](page, `document.querySelector("`+link+`") !== null`), link)
		} else {
			assert.FileExists(t, filepath.Join(dir, link))
		}
	}

	widths := browsertest.Eval[[]float64](page, `(() => {
		const boxes = Array.from(document.querySelectorAll(".flame")).at(-1).querySelectorAll(".box");
		const share = (box) => box.width.baseVal.value / boxes[0].width.baseVal.value;
		const click = (box) => box.querySelector("rect").dispatchEvent(new MouseEvent("click", {bubbles: true}));
		const part = Array.from(boxes).find((box) => share(box) < 0.9);
		const before = share(part);
		click(part);
		const zoomed = share(part);
		click(boxes[0]);
		return [before, zoomed, share(part)];
	})()`)
	assert.InDelta(t, 1, widths[1], 0.01, "zoomed in")
	assert.InDelta(t, widths[0], widths[2], 0.01, "zoomed out")

	assertLegible(t, page, "engines")
	gated := manyBenchmarks()
	held(t, gated, Policy{Limits: fivePercent})
	others := map[string]*Report{"benchmarks": gated, "history": history(), "programs": programs(), "sizes": sizes()}
	for name, r := range others {
		other := t.TempDir()
		require.NoError(t, r.Write(t.Context(), other))
		page.Load(filepath.Join(other, PageFile))
		assertLegible(t, page, name)
	}

	page.Load(filepath.Join(dir, "profiles", "king-input-grid.html"))
	page.Screenshot("report-pprof")
	assert.Contains(t, browsertest.Eval[string](page, `document.getElementById("stack-chart").textContent`), "Run")
	assert.Empty(t, page.Errors())
	assert.Empty(t, page.Requests())
}
