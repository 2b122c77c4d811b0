//go:build unix

package testutil

import (
	"os"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// A Fence is memory between two pages that fault when touched.
type Fence struct{ inside []byte }

// NewFence maps at least size bytes until the test ends.
func NewFence(t testing.TB, size int) Fence {
	page := os.Getpagesize()
	size = (size/page + 1) * page
	memory, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, unix.Munmap(memory)) })
	inside := memory[page : page+size : page+size]
	require.NoError(t, unix.Mprotect(inside, unix.PROT_READ|unix.PROT_WRITE))
	return Fence{inside}
}

// Against copies items, which hold no pointers, to the end of the fenced memory
// or else to its start, and returns the copy.
func Against[T any](f Fence, atEnd bool, items []T) []T {
	if len(items) == 0 {
		return nil
	}
	at := 0
	if atEnd {
		at = len(f.inside) - len(items)*int(unsafe.Sizeof(items[0]))
	}
	fenced := unsafe.Slice((*T)(unsafe.Pointer(&f.inside[at])), len(items))
	copy(fenced, items)
	return fenced
}
