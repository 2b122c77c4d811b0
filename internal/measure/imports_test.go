package measure_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The core measures other people's code as well as ours, so it may know nothing of ours.
func TestTheCoreImportsNoGameEngineOrGenerator(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "./...").Output()
	require.NoError(t, err)
	require.Contains(t, string(output), "/internal/measure/rounds")
	for _, path := range strings.Fields(string(output)) {
		if own, found := strings.CutPrefix(path, "github.com/boardbench/boardbench/"); found {
			assert.Regexp(t, `^internal/(measure|ui|fileutil)(/|$)`, own)
		}
	}
}
