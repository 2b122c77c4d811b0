//go:build !amd64 || purego

package simd

const notBuilt = "this build has no AVX2 code: it needs amd64, without the purego tag"
