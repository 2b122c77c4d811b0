//go:build !purego

package simd

const notBuilt = ""
