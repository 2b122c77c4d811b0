// Package chain is work whose time is set by the latency of its multiplications.
package chain

var (
	steps = 1000

	allocatesRarely = false

	state uint64
	calls int
	kept  []byte
)

//go:noinline
func work() {
	x := state | 1
	for range steps {
		x = x*6364136223846793005 + 1
	}
	state = x
	if calls++; allocatesRarely && calls%100 == 0 {
		kept = make([]byte, 16)
	}
}
