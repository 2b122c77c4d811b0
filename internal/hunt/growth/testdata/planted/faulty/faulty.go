// Package faulty ends badly on some inputs. The guilty lines end in a comment that names the kind of finding.
package faulty

import (
	"encoding/binary"
	"os"
	"strings"
)

// Obey carries out the commands in s, and returns a negative number if one of them went wrong.
func Obey(s string) (done int) {
	for _, command := range strings.Fields(s) {
		switch command {
		case "index":
			done += int(s[len(s)+done]) // panic
		case "spin":
			for done >= 0 { // hang
			}
		case "wrong":
			return -1
		case "quit":
			os.Exit(7)
		}
	}
	return done
}

// Load trusts a length.
func Load(data []byte) []uint64 {
	if len(data) < 4 {
		return nil
	}
	return make([]uint64, binary.BigEndian.Uint32(data)>>28<<28) // out of memory
}

// Nest calls itself for each opener, with no limit on the depth.
func Nest(s string) int { // stack overflow
	var frame [64]int
	if strings.HasPrefix(s, "(") {
		frame[len(s)%64] = Nest(s[1:]) // stack overflow
	}
	return frame[0] + 1
}

// Sum is linear.
func Sum(data []byte) (sum int) {
	for _, b := range data {
		sum += int(b)
	}
	return sum
}
