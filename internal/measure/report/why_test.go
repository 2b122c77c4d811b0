package report

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/result"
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

func TestFindingsReachEveryOutput(t *testing.T) {
	at := func(line int) why.Place {
		return why.Place{File: "a.go", Line: line, Function: "Run", Source: "\tx = a[i] // <img src=x>"}
	}
	check := why.Decision{Kind: why.BoundsCheck}
	findings := why.Findings{
		Samples: 50, Countable: 40, Compared: true, Blocks: 120,
		Functions: []why.Function{{Name: "a.Run", Samples: 40, Lines: []why.Line{{
			Place: at(7), Samples: 20, Decisions: []why.Decision{check, check},
			Code: []why.Instruction{{Offset: 0x1c, Text: "CMPQ AX, BX", Samples: 20}},
		}}}},
		Changes: []why.Change{
			{Decision: check, Place: at(7), Share: 0.9},
			{Decision: check, Place: at(9), Gone: true, Share: 0.4},
			{Decision: check, Place: at(3), Gone: true, Share: 0.3},
			{Decision: why.Decision{Kind: why.NotInlined, Callee: "a.step"}, Place: at(5), Gone: true},
		},
	}
	r, page := rewritten(t, func(dir string) {
		require.NoError(t, findings.Write(filepath.Join(dir, bitboardProfile)))
		require.NoError(t, (&why.Findings{Blocks: 200}).Write(filepath.Join(dir, gridProfile)))
	})
	subject := "king " + oddName + ", bitboard: "
	assert.Equal(t, []string{
		subject + "removed bounds check at a.go:9, 3 of the base",
		subject + "new inlining of a.step at a.go:5 of the base",
		subject + "the work of an op differs: 200 → 120 executed blocks",
		subject + "new bounds check at a.go:7",
	}, texts(r.Reasons), "bitboard is faster, so what it has shed comes first")
	assert.Contains(t, r.Text(), "removed bounds check at a.go:9, 3")
	assert.Contains(t, r.markdown(), "removed bounds check at a.go:9, 3")
	assert.Equal(t, findings.Changes, r.Summary().Why[0].Changes)
	assert.Contains(t, page, "new · bounds check ×2")
	assert.Contains(t, page, " 40%  0x1c  CMPQ AX, BX")
	assert.NotContains(t, page, "<img")
}
