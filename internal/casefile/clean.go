package casefile

import (
	"encoding/binary"
	"unsafe"
)

// The functions of the clean path take an offset in the text and return the
// offset after what they read. That is never 0, so 0 says that the text is not clean.

// lineEnd reads any blanks and then an LF or a CRLF.
func lineEnd(text []byte, at int) (end int) {
	for ; at < len(text); at++ {
		c := text[at]
		if c == '\n' {
			return at + 1
		}
		if c != ' ' && c != '\t' && (c != '\r' || at+1 == len(text) || text[at+1] != '\n') {
			break
		}
	}
	return 0
}

func skipBlankLines(text []byte, at int) (end, lines int) {
	for at < len(text) && text[at] <= ' ' {
		next := lineEnd(text, at)
		if next == 0 {
			break
		}
		at, lines = next, lines+1
	}
	return at, lines
}

// cleanNumber reads digits, which must be followed by more text. It returns -1
// and at if there are none, or so many that they might overflow.
func cleanNumber(text []byte, at int) (n int64, end int) {
	const safeDigits = 18
	for end = at; end < len(text) && isDigit(text[end]); end++ {
		n = n*10 + int64(text[end]-'0')
	}
	if end == at || end-at > safeDigits || end == len(text) {
		return -1, at
	}
	return n, end
}

// wordAt returns eight bytes of text, the first in the lowest bits, with zeros past its end.
func wordAt(text []byte, at int) uint64 {
	if at+8 <= len(text) {
		return binary.LittleEndian.Uint64(text[at : at+8])
	}
	var word [8]byte
	copy(word[:], text[at:])
	return binary.LittleEndian.Uint64(word[:])
}

// loadWord is wordAt for a loop that has checked its bounds beforehand.
func loadWord(text unsafe.Pointer, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(text, at))[:])
}
