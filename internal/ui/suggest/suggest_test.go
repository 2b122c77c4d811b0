package suggest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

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
