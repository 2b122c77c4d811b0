package host

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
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

func TestGivingWayEndsWithResume(t *testing.T) {
	policies := func() (all []uint32) {
		for _, thread := range threads(os.Getpid()) {
			if attributes, err := unix.SchedGetAttr(thread, 0); err == nil {
				all = append(all, attributes.Policy)
			}
		}
		return slices.Compact(all)
	}
	if !slices.Equal(policies(), []uint32{unix.SCHED_NORMAL}) {
		t.Skip("the tests run under a policy of the user's own")
	}
	resume := GiveWay()
	assert.Equal(t, []uint32{unix.SCHED_BATCH}, policies())
	GiveWay()()
	assert.Equal(t, []uint32{unix.SCHED_BATCH}, policies(), "a policy that was there before stays")
	resume()
	assert.Equal(t, []uint32{unix.SCHED_NORMAL}, policies())
}
