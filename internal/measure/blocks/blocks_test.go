//go:build !race

package blocks

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCountsAreExactAndStartAfresh(t *testing.T) {
	const program = "./testdata/squares"
	// A second package shows that functions are told apart by package.
	arguments := slices.Concat([]string{"run"}, BuildFlags(program, "."), []string{program})
	output, err := exec.CommandContext(t.Context(), "go", arguments...).Output()
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{
		"main.go:11.34 1 statements 1 times",
		"main.go:12.19 1 statements 1000 times",
		"main.go:13.15 2 statements 500 times",
		"main.go:18.2 1 statements 1 times",

		"main.go:11.34 1 statements 1 times",
		"main.go:12.19 1 statements 1 times",
		"main.go:13.15 2 statements 0 times",
		"main.go:18.2 1 statements 1 times",
	}, strings.Split(strings.TrimSpace(string(output)), "\n"))
}
