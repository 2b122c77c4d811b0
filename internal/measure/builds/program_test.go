package builds

import (
	"debug/elf"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/testutil"
)

func functions(t *testing.T, binary string) map[string]uint64 {
	t.Helper()
	file, err := elf.Open(binary)
	require.NoError(t, err)
	defer func() { _ = file.Close() }()
	symbols, err := file.Symbols()
	require.NoError(t, err)
	addresses := map[string]uint64{}
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && !strings.HasPrefix(s.Name, "pad") {
			addresses[s.Name] = s.Value
		}
	}
	return addresses
}

// It rests on how the linker lays code out, so a new Go release may break it.
func TestInATwinEveryFunctionHasMovedBy32(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads ELF files")
	}
	repo := testutil.NewRepo(t)
	repo.Write("go.mod", "module tiny\n")
	repo.Write("main.go", "package main\n\nfunc main() { println(1) }\n")
	p, err := Compile(t.Context(), &Target{Dir: repo.Dir, Package: "."}, t.TempDir())
	require.NoError(t, err)
	require.NoError(t, p.Link(t.Context(), 3))

	first, twin, other := functions(t, p.Layout(0)), functions(t, p.Layout(1)), functions(t, p.Layout(2))
	var movedInTwin, movedInOther float64
	for name, address := range first {
		if (twin[name]-address)%64 == 32 {
			movedInTwin++
		}
		if (other[name]-address)%64 != 0 {
			movedInOther++
		}
	}
	assert.Greater(t, movedInTwin/float64(len(first)), 0.95)
	assert.InDelta(t, 0.6, movedInOther/float64(len(first)), 0.25)
	entries, err := os.ReadDir(repo.Dir)
	require.NoError(t, err)
	assert.Len(t, entries, 3, "only .git and the two files")

	// A later run finds them in the cache, and must not add layouts of other source to them.
	later, err := Compile(t.Context(), &Target{Dir: repo.Dir, Package: "."}, t.TempDir())
	require.NoError(t, err)
	repo.Write("main.go", "package main\n\nfunc main() { println(2) }\n")
	assert.NoError(t, later.Link(t.Context(), 3))
	assert.ErrorContains(t, later.Link(t.Context(), 4), "was changed during the run")
	assert.NoFileExists(t, later.Layout(3))

	// Once the twins are compiled, an edit no longer matters.
	require.NoError(t, p.Link(t.Context(), 4))
	output, err := exec.CommandContext(t.Context(), p.Layout(3)).CombinedOutput()
	require.NoError(t, err)
	assert.Equal(t, "1\n", string(output))
}

func TestLayoutsKeepTheUsersLinkerFlags(t *testing.T) {
	repo := testutil.NewRepo(t)
	t.Setenv("GOFLAGS", `'-ldflags=-w -X "main.word=two words"'`)
	repo.Write("go.mod", "module tiny\n")
	repo.Write("main.go", "package main\n\nvar word string\n\nfunc main() { print(word) }\n")
	p, err := Compile(t.Context(), &Target{Dir: repo.Dir, Package: "."}, t.TempDir())
	require.NoError(t, err)
	require.NoError(t, p.Link(t.Context(), 1))
	output, err := exec.CommandContext(t.Context(), p.Layout(0)).CombinedOutput()
	require.NoError(t, err)
	assert.Equal(t, "two words", string(output))
}
