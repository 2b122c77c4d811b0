package ui

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPrintable(t *testing.T) {
	assert.Equal(t, `a\nb\tc\x1b[2J\u009b\u202e`, Printable("a\nb\tc\x1b[2J\u009b\u202e"))
	assert.Equal(t, `C:\예제 \xbf\x9b.in`, Printable("C:\\예제 \xbf\x9b.in"))
}

func TestAMessageKeepsOnlyItsOwnLines(t *testing.T) {
	message := "cannot read a\nb\nc/\x07:\r\n\tno such file"
	escaped := PrintableLines(PrintableNames(message, []string{"a\nb", "a\nb\nc"}))
	assert.Equal(t, `cannot read a\nb\nc/\a:`+"\n\tno such file", escaped)
}

func TestExcerpt(t *testing.T) {
	assert.Equal(t, `\x1b[2J"답"\xff\ufeff\u00a0`, Excerpt("\x1b[2J\"답\"\xff\ufeff\u00a0", 40))
	assert.Equal(t, "abc...", Excerpt("abcd", 3))
	assert.Equal(t, "abc", Excerpt("abc", 3))
}

func TestNearest(t *testing.T) {
	known := []string{"queue", "linked", "avx2", "bitboard", "auto"}
	suggestions := map[string]string{
		"qeueu": "queue", "AVX2": "avx2", "avx": "avx2", "bit": "bitboard", "x": "", "quantum": "", "": "",
	}
	for typed, want := range suggestions {
		got, _ := nearest(typed, known)
		assert.Equal(t, want, got, typed)
	}
}
