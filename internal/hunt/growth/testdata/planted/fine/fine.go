// Package fine has no function that takes more than n log n, though several look as if they might.
package fine

import (
	"container/heap"
	"crypto/sha256"
	"slices"
	"sort"
	"strings"
)

// SortWords takes n log n, in code without counters.
func SortWords(s string) []string { return slices.Sorted(slices.Values(strings.Fields(s))) }

// MergeSort takes n log n in both time and allocated bytes.
func MergeSort(data []byte) (sorted []byte) {
	if len(data) < 2 {
		return data
	}
	left, right := MergeSort(data[:len(data)/2]), MergeSort(data[len(data)/2:])
	for len(left) > 0 && len(right) > 0 {
		if right[0] < left[0] {
			left, right = right, left
		}
		sorted, left = append(sorted, left[0]), left[1:]
	}
	return slices.Concat(sorted, left, right)
}

// CountWords fills a map, which grows in jumps and leaves the caches.
func CountWords(s string) map[string]int {
	counts := map[string]int{}
	for word := range strings.FieldsSeq(s) {
		counts[word]++
	}
	return counts
}

// Chase follows pointers through a table of 64 bytes for each byte of input: a cache cliff.
func Chase(data []byte) (at int) {
	size := 16
	for size < 16*len(data) {
		size *= 2
	}
	next := make([]int32, size)
	for i := range next {
		next[i] = int32((1664525*i + 1013904223) & (size - 1))
	}
	for range 16 * len(data) {
		at = int(next[at])
	}
	return at
}

// Stretch hashes each byte many times: a large constant.
func Stretch(data []byte) (sum [32]byte) {
	for _, b := range data {
		for range 20 {
			sum[0] ^= b
			sum = sha256.Sum256(sum[:])
		}
	}
	return sum
}

// Depth is a square that is kept within bounds: each opener looks at the open ones, of which there are at most 500.
func Depth(s string) (repeats int) {
	var open []byte
	for _, c := range []byte(s) {
		if c == ')' && len(open) > 0 {
			open = open[:len(open)-1]
			continue
		}
		for _, other := range open {
			if other == c {
				repeats++
			}
		}
		if len(open) < 500 {
			open = append(open, c)
		}
	}
	return repeats
}

// Checksum changes to a method that is 50 times slower at 32 KB: a cliff, with a straight line on each side.
func Checksum(data []byte) (sum uint32) {
	rounds := 1
	if len(data) > 32<<10 {
		rounds = 50
	}
	for range rounds {
		for _, b := range data {
			sum = sum*31 + uint32(b)
		}
	}
	return sum
}

type queue struct{ sort.IntSlice }

func (q *queue) Push(x any) { q.IntSlice = append(q.IntSlice, x.(int)) }

func (q *queue) Pop() any {
	last := q.IntSlice[q.Len()-1]
	q.IntSlice = q.IntSlice[:q.Len()-1]
	return last
}

// HeapSort takes n log n, in code with counters.
func HeapSort(data []byte) (sorted []int) {
	q := new(queue)
	for i, b := range data {
		heap.Push(q, int(b)<<24-i)
	}
	for q.Len() > 0 {
		sorted = append(sorted, heap.Pop(q).(int))
	}
	return sorted
}

// A Node is a link of a list.
type Node struct {
	Next *Node
	Text string
}

// Link keeps all that it allocates, so the collector has ever more to do.
func Link(s string) (head *Node) {
	for _, r := range s {
		head = &Node{head, string(r)}
	}
	return head
}
