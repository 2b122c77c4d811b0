package cases_test

import (
	"context"
	"fmt"
	"log"

	"github.com/boardbench/boardbench/engines/cases"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/grid"
)

// Hold an engine to the answers written in a file.
func ExampleReadKing() {
	file, err := cases.ReadKing("testdata/king.in")
	if err != nil {
		log.Fatal(err)
	}
	engine := grid.Spec().New() // or yours
	results := make([]king.Result, len(file.Cases))
	if err := engine.Run(context.Background(), file.Cases, results); err != nil {
		log.Fatal(err)
	}
	for i := range results {
		fmt.Printf("got %q, want %q\n", results[i].AppendAnswer(nil), file.Answers[i])
	}
	// Output:
	// got "A2\nA3\n", want "A2\nA3\n"
	// got "C2\nH8\n", want "C2\nH8\n"
}

func ExampleParseStack() {
	file, _ := cases.ParseStack(`
		2 2 stack=2
		0 1
		2 0
		1 1 1
		2 2 3`)
	fmt.Printf("%+v %q\n", file.Cases[0].Pieces, file.Answers)

	_, err := cases.ParseStack("2 1\n0 1\n2 0\n0 1 1\n")
	fmt.Println(err)
	// Output:
	// [{Row:0 Col:0 Dir:0} {Row:1 Col:1 Dir:2}] [""]
	// text:4: expected the row of piece 1 of 1, from 1 to 2, found "0" (rows start at 1)
}
