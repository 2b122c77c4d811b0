package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestALogGetsAPlainLineNowAndThen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		Start(&log, "too short to show", Unknown).Stop()
		bar := Start(&log, "building", 10)
		time.Sleep(20 * time.Second)
		bar.Add(6)
		bar.Describe("timing\x1b")
		time.Sleep(20 * time.Second)
		bar.Stop()
		time.Sleep(time.Hour)
		assert.Equal(t, "[15s, 0%] building\n[30s, 60%] timing\\x1b\n", log.String())
	})
}
