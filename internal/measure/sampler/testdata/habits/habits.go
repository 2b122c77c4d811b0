// Package habits holds benchmarks written as people write them. scripts/method has the right result of each.
package habits

var state uint64

//go:noinline
func spin(n int) {
	x := state | 1
	for range n {
		x = x*6364136223846793005 + 1
	}
	state = x
}

// work takes three times as long after the change.
func work(n int) {
	if Changed {
		n *= 3
	}
	spin(n)
}

var pending int

// record gets cheaper on most calls, and half as dear again in all.
func record() {
	if !Changed {
		spin(200)
		return
	}
	spin(100)
	if pending++; pending == 200_000 {
		spin(200 * pending)
		pending = 0
	}
}

var kept []byte

// label trades arithmetic for garbage.
func label() {
	if Changed {
		kept = make([]byte, 256)
		spin(40)
		return
	}
	spin(300)
}

var calls int

// lookup allocates on one call in fifty after the change, which go test prints as 0 allocs/op.
func lookup() {
	if calls++; Changed && calls%50 == 0 {
		kept = make([]byte, 16)
	}
	spin(1000)
}
