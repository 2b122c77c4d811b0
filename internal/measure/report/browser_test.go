package report

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/testutil/browsertest"
)

func TestPageInABrowser(t *testing.T) {
	dir := rebuilt(t)
	page := browsertest.Open(t, filepath.Join(dir, PageFile))
	page.Screenshot("report")
	assert.Equal(t, oddName, browsertest.Eval[string](page, `document.querySelector(".outcome .name").textContent`))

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

	const phone = 360
	page.Resize(phone, 740)
	page.Screenshot("report-phone")
	assert.LessOrEqual(t, browsertest.Eval[int](page, "document.documentElement.scrollWidth"), phone)

	page.Resize(1280, 800)
	page.Load(filepath.Join(dir, "profiles", "king-input-grid.html"))
	page.Screenshot("report-pprof")
	assert.Contains(t, browsertest.Eval[string](page, `document.getElementById("stack-chart").textContent`), "Run")
	assert.Empty(t, page.Errors())
	assert.Empty(t, page.Requests())
}
