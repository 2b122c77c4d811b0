package rules

import "math/bits"

const golden = 0x9e3779b97f4a7c15

// A Random is one stream of the random numbers behind every generated case. It is
// SplitMix64, fixed here so that a seed means the same on every machine and Go version.
type Random struct{ state uint64 }

// NewRandom returns the stream that the keys name.
func NewRandom(keys ...uint64) Random {
	var r Random
	for _, key := range keys {
		r.state = r.Uint64() ^ key
		r.state = r.Uint64()
	}
	return r
}

// Uint64 returns 64 random bits.
func (r *Random) Uint64() uint64 {
	r.state += golden
	z := r.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Below returns a number from 0 to n-1.
func (r *Random) Below(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// OneIn returns true once in n calls, on average.
func (r *Random) OneIn(n int) bool { return r.Below(n) == 0 }
