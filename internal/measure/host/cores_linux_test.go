package host

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyWhatKeepStartsIsKept(t *testing.T) {
	allowed := func() string {
		output, err := exec.Command("grep", "Cpus_allowed_list", "/proc/self/status").Output()
		require.NoError(t, err)
		return string(output)
	}
	before, core := allowed(), CurrentCore()
	core.Keep(func() { assert.Equal(t, fmt.Sprintf("Cpus_allowed_list:\t%d\n", core), allowed()) })
	AnyCore.Keep(func() { assert.Equal(t, before, allowed()) })
	assert.Equal(t, before, allowed())
}
