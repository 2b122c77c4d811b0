// Package chain is work whose time is set by the latency of its multiplications.
package chain

var (
	steps = 200

	// A constant would let the compiler merge the multiplications.
	multiplier uint64 = 6364136223846793005

	allocatesRarely = false

	state uint64
	calls int
	kept  []byte
)

//go:noinline
func work() {
	x := state | 1
	// With one multiplication a step, the loop is so short that its place can be worth 15%.
	for range steps {
		x = x*multiplier + 1
		x = x*multiplier + 1
		x = x*multiplier + 1
		x = x*multiplier + 1
		x = x*multiplier + 1
	}
	state = x
	if calls++; allocatesRarely && calls%100 == 0 {
		kept = make([]byte, 16)
	}
}
