package kernels

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func BenchmarkKernels(b *testing.B) {
	for i, kernel := range []func([]byte) int{
		sum, hash, vowels, longestRise, ones, commonest, sortGroups, distinctPairs, words, walk,
	} {
		for _, size := range []int{64, 128, 256, 512, 1 << 10, 1 << 11, 1 << 12, 1 << 13, 1 << 14, 1 << 15} {
			b.Run(fmt.Sprintf("kernel=%d/size=%d", i, size), func(b *testing.B) {
				random, data := rand.New(rand.NewPCG(1, 1)), make([]byte, size)
				for i := range data {
					data[i] = byte('a' + random.IntN(26))
				}
				for b.Loop() {
					kernel(data)
				}
			})
		}
	}
}
