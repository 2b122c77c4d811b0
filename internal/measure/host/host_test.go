package host

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestStepOfACoarseClock(t *testing.T) {
	var elapsed time.Duration
	coarse := func() time.Duration {
		elapsed += 300 * time.Microsecond
		return elapsed.Truncate(10 * time.Millisecond)
	}
	assert.Equal(t, 10*time.Millisecond, ClockStep(coarse))
}
