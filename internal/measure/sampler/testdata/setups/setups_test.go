// Package setups has a benchmark for each way of keeping a set-up out of the time.
package setups

import (
	"sync"
	"testing"
)

var (
	kept []byte
	sum  int
)

//go:noinline
func setUp(steps int) {
	kept = make([]byte, 4096)
	for i := range steps {
		sum += i * sum
	}
}

//go:noinline
func op() {
	kept = make([]byte, 64)
	for i := range 100_000 {
		sum += i * sum
	}
}

const slow = 20_000_000

func BenchmarkReset(b *testing.B) {
	setUp(slow)
	b.ResetTimer()
	for range b.N {
		op()
	}
}

func BenchmarkLoop(b *testing.B) {
	setUp(slow)
	for b.Loop() {
		op()
	}
}

func BenchmarkStop(b *testing.B) {
	for range b.N {
		b.StopTimer()
		setUp(100_000)
		b.StartTimer()
		op()
	}
}

var once sync.Once

func BenchmarkOnce(b *testing.B) {
	once.Do(func() {
		setUp(slow)
		b.ResetTimer()
	})
	for range b.N {
		op()
	}
}

func BenchmarkNoReset(b *testing.B) {
	setUp(slow)
	for range b.N {
		op()
	}
}
