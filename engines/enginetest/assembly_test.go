//go:build !purego

package enginetest_test

const purego = false
