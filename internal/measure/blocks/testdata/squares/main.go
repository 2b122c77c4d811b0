// Squares prints the counts of one function's blocks. The test knows its line numbers.
package main

import (
	"fmt"
	"log"

	"github.com/boardbench/boardbench/internal/measure/blocks"
)

func oddSquares(n int) (sum int) {
	for i := range n {
		if i%2 == 1 {
			square := i * i
			sum += square
		}
	}
	return sum
}

func main() {
	reader, err := blocks.NewReader()
	if err != nil {
		log.Fatal(err)
	}
	for _, n := range []int{1000, 1} {
		counts, err := reader.Count(func() error { oddSquares(n); return nil })
		if err != nil {
			log.Fatal(err)
		}
		for i, b := range reader.Blocks {
			if b.Function == "oddSquares" {
				fmt.Printf("%s:%d.%d %d statements %d times\n", b.File, b.Line, b.Column, b.Statements, counts[i])
			}
		}
	}
}
