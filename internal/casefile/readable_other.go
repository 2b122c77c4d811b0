//go:build !unix

package casefile

import (
	"io"
	"time"
)

// readable cannot tell without poll, so each block is one read.
func readable(io.Reader, time.Duration) bool { return false }
