package report

import (
	"html"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
	"github.com/boardbench/boardbench/internal/measure/why"
)

const gridProfile, bitboardProfile = "profiles/king-input-grid.pprof", "profiles/king-input-bitboard.pprof"

// rewritten returns the report on a copy of oldFolder that change has altered, and its page.
func rewritten(t *testing.T, change func(dir string)) (*Report, string) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(oldFolder)))
	change(dir)
	r, err := Read(dir, result.Undescribed)
	require.NoError(t, err)
	require.NoError(t, r.Write(t.Context(), dir))
	return r, string(read(t, dir, PageFile))
}

func TestADamagedProfileCostsOnlyItsOwnGraph(t *testing.T) {
	whole := read(t, oldFolder, gridProfile)
	for name, damage := range map[string]func(path string) error{
		"torn":    func(path string) error { return os.WriteFile(path, whole[:len(whole)/2], 0o666) },
		"empty":   func(path string) error { return os.WriteFile(path, nil, 0o666) },
		"text":    func(path string) error { return os.WriteFile(path, []byte("no profile\n"), 0o666) },
		"missing": os.Remove,
	} {
		r, page := rewritten(t, func(dir string) { require.NoError(t, damage(filepath.Join(dir, gridProfile))) })
		require.Len(t, r.Groups[0].Flames, 1, name)
		assert.Nil(t, r.Groups[0].Flames[0].Diff)
		require.Len(t, r.Warnings, 1)
		assert.Contains(t, page, gridProfile+" has no flame graph")
		assert.Contains(t, page, `class="box"`)
	}
}

func TestDamagedFindingsCostOnlyTheListing(t *testing.T) {
	r, _ := rewritten(t, func(dir string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "profiles/king-input-grid.why.json"), []byte("{"), 0o666))
	})
	assert.Len(t, r.Groups[0].Flames, 2)
	require.Len(t, r.Warnings, 1)
	assert.Contains(t, r.Warnings[0], "has no listing")
}

func TestOmittedProfilePagesAreNotLinked(t *testing.T) {
	r, err := Read(oldFolder, result.Undescribed)
	require.NoError(t, err)
	r.OmitProfilePages()
	dir := t.TempDir()
	require.NoError(t, r.Write(t.Context(), dir))
	assert.NotRegexp(t, `profiles/[^"]*\.html`, string(read(t, dir, PageFile)))
	assert.NoDirExists(t, filepath.Join(dir, result.ProfileDir))
}

func place(line int) why.Place {
	return why.Place{File: "a.go", Line: line, Function: "Run", Source: "\tx = a[i] // <img src=x>"}
}

// someFindings explain a gain of 200 ns.
func someFindings() *why.Findings {
	check := why.Decision{Kind: why.BoundsCheck}
	return &why.Findings{
		Samples: 50, Countable: 40, Compared: true, Blocks: 120,
		Functions: []why.Function{{Name: "a.Run", Samples: 40, Lines: []why.Line{{
			Place: place(7), Samples: 20, Decisions: []why.Decision{check, check},
			Code: []why.Instruction{{Offset: 0x1c, Text: "CMPQ AX, BX", Samples: 20}},
		}}}},
		Difference: &why.Difference{
			Ns: -2000, Collector: -300, Unexplained: -500,
			Causes: []why.Cause{{
				Function: "Run", Ns: -1500, Margin: 41, Edit: &why.Spot{Place: place(7)}, Through: true, Within: "step",
				Hottest: &why.Spot{Place: place(9), Gone: true, Ns: -900},
			}, {Function: "other", File: "b.go", Ns: 300, Margin: 20}},
			Allocations: []why.AllocationChange{{Spot: why.Spot{Place: place(3)}, Bytes: -48, Count: -2}},
		},
		Changes: []why.Change{
			{Decision: check, Place: place(9), Gone: true, Share: 0.4},
			{Decision: why.Decision{Kind: why.NotInlined, Callee: "a.step"}, Place: place(5), Gone: true},
			{Decision: check, Place: place(7), Share: 0.9},
		},
	}
}

func withFindings(t *testing.T, findings *why.Findings) (*Report, string) {
	t.Helper()
	return rewritten(t, func(dir string) {
		require.NoError(t, findings.Write(filepath.Join(dir, bitboardProfile)))
		require.NoError(t, (&why.Findings{Blocks: 200}).Write(filepath.Join(dir, gridProfile)))
	})
}

func TestEveryOutputHasTheSameReasons(t *testing.T) {
	r, page := withFindings(t, someFindings())
	const source = ": x = a[i] // <img src=x>"
	reasons := []string{
		"Run takes 1.50 ± 0.05 µs less per case, of 2.00 µs in all, mostly in step, through a.go:7" + source,
		"within that, 900 ns less at a.go:9 of grid, in Run" + source,
		"other takes 300 ± 20 ns more per case, on its own lines in b.go",
		"the garbage collector takes 300 ns less per case",
		"−48 B and −2 allocs per case at a.go:3, in Run" + source,
		"removed bounds check at a.go:9 of grid",
		"new inlining of a.step at a.go:5 of grid",
		"new bounds check at a.go:7",
		"counted per case: 200 → 120 executed blocks",
		"unexplained: 500 ns of the 2.00 µs",
	}
	assert.Equal(t, reasons, r.Summary().Why[0].Reasons)
	assert.Equal(t, someFindings().Changes, r.Summary().Why[0].Changes)
	assert.Equal(t, "king "+oddName+", bitboard: "+reasons[0], r.Reasons[0].Text)
	for _, reason := range reasons {
		assert.Contains(t, r.Text(), reason)
		assert.Contains(t, r.markdown(), inert(reason))
		assert.Contains(t, html.UnescapeString(page), reason)
	}
	assert.Contains(t, page, `<div class="listed" id="`+r.Reasons[0].Link+`">`)
	assert.Contains(t, page, "new · bounds check ×2")
	assert.Contains(t, page, " 40%  0x1c  CMPQ AX, BX")
	assert.NotContains(t, page, "<img")
}

func TestOnlyADifferenceHasReasons(t *testing.T) {
	r, _ := withFindings(t, someFindings())
	f := r.Groups[0].Flames[1]
	for _, verdict := range []stats.Verdict{stats.Same, stats.Unclear} {
		f.row.Verdict = verdict
		assert.Empty(t, f.Reasons(), verdict)
	}

	f.Findings.Difference = &why.Difference{Allocations: f.Findings.Difference.Allocations}
	require.Len(t, f.Reasons(), 1, "where only the allocations differ")
	assert.Contains(t, f.Reasons()[0], "−48 B and −2 allocs")

	sameCode := &why.Findings{Compared: true, Blocks: 120}
	r, _ = withFindings(t, sameCode)
	assert.Empty(t, r.Reasons, "not even the blocks")
}

func TestDecisionsOfTheLastReleaseAreKeptAndMarked(t *testing.T) {
	stored := someFindings()
	stored.Difference = nil
	r, page := withFindings(t, stored)
	assert.Empty(t, r.Reasons)
	assert.True(t, r.Summary().Why[0].Unchecked)
	assert.Equal(t, stored.Changes, r.Summary().Why[0].Changes)
	assert.Contains(t, page, "some may be false")
	assert.Contains(t, page, "removed bounds check at a.go:9")
}
