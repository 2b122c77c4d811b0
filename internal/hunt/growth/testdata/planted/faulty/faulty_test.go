package faulty

import (
	"fmt"
	"testing"
)

func FuzzObey(f *testing.F) {
	fmt.Print("a target may print")
	f.Add("go on")
	f.Fuzz(func(t *testing.T, s string) {
		t.Parallel()
		fmt.Println("at any time")
		t.Log("and log")
		if Obey(s) < 0 {
			t.Fatal("it went <wrong>") // failure
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x02"))
	f.Fuzz(func(t *testing.T, data []byte) { Load(data) })
}

func FuzzNest(f *testing.F) {
	f.Add("(a)")
	f.Fuzz(func(t *testing.T, s string) { Nest(s) })
}

func FuzzSkips(f *testing.F) {
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) > 1000 {
			t.Skip()
		}
		Sum(data)
	})
}

func FuzzCuts(f *testing.F) {
	f.Add([]byte("some bytes"))
	f.Fuzz(func(t *testing.T, data []byte) { Sum(data[:min(len(data), 10000)]) })
}

func FuzzNumbers(f *testing.F) {
	f.Fuzz(func(t *testing.T, a, b int) {})
}

func FuzzNeedsAServer(f *testing.F) {
	f.Skip("no server")
}

func FuzzBrokenSetUp(f *testing.F) {
	f.Fatal("no fixture")
}
