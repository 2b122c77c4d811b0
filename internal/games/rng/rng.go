// Package rng is the random generator behind every generated case: SplitMix64,
// fixed here so that a seed means the same on every machine and Go version.
package rng

import "math/bits"

const golden = 0x9e3779b97f4a7c15

// A Source is one stream of random numbers.
type Source struct{ state uint64 }

// New returns the stream that the keys name.
func New(keys ...uint64) Source {
	var s Source
	for _, key := range keys {
		s.state = s.Uint64() ^ key
		s.state = s.Uint64()
	}
	return s
}

// Uint64 returns 64 random bits.
func (s *Source) Uint64() uint64 {
	s.state += golden
	z := s.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Below returns a number from 0 to n-1.
func (s *Source) Below(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// OneIn returns true once in n calls, on average.
func (s *Source) OneIn(n int) bool { return s.Below(n) == 0 }
