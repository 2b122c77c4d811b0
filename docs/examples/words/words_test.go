package words

import (
	"fmt"
	"strings"
	"testing"
)

func ExampleCount() {
	fmt.Println(Count("The king takes the pawn", "THE"))
	// Output: 2
}

func BenchmarkCount(b *testing.B) {
	text := strings.Repeat("The King moves one Square and pushes the Stone ", 100)
	for b.Loop() {
		Count(text, "Stone")
	}
}
