package chain

import "testing"

func BenchmarkChain(b *testing.B) {
	for b.Loop() {
		work()
	}
}

func BenchmarkAllocating(b *testing.B) {
	for range b.N {
		work()
		for size := range 5 {
			kept = make([]byte, 64<<size)
		}
	}
}
