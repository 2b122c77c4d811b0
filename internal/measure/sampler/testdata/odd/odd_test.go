// Package odd holds benchmarks that look at their environment, fail, or break the rules.
package odd

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"sync"
	"testing"
	"time"
)

var (
	mainMode    = flag.String("main", "", "early, or fail")
	lock        = flag.String("lock", "", "a folder to make")
	coresAtInit = runtime.NumCPU()
	sink        int
	kept        []byte
)

func TestMain(m *testing.M) {
	flag.Parse()
	if *mainMode == "early" {
		fmt.Println("no database")
		return
	}
	fmt.Println("Unit hits/op better=higher")
	runtime.GOMAXPROCS(3)
	m.Run()
	if *mainMode == "fail" {
		fmt.Println("a goroutine has leaked")
		os.Exit(1)
	}
}

func TestIsNeverRun(*testing.T) { panic("a test was run") }

func spin(n int) {
	for i := range n {
		sink = sink*3 + i
	}
}

func BenchmarkEnvironment(b *testing.B) {
	if testing.Verbose() || os.Getenv("BOARDBENCH_PIPES") != "" {
		b.Fatal("this is not go test's environment")
	}
	for b.Loop() {
		kept = make([]byte, 100) // so that the warm-up has garbage to collect
	}
	b.ReportMetric(float64(coresAtInit), "cores")
	b.ReportMetric(float64(runtime.GOMAXPROCS(0)), "procs")
}

func BenchmarkCountsItsOps(b *testing.B) {
	ops := 0
	for b.Loop() {
		ops++
	}
	if ops != b.N {
		b.Fatalf("%d ops, and b.N is %d", ops, b.N)
	}
}

func BenchmarkFailsLate(b *testing.B) {
	for b.Loop() {
		spin(100)
	}
	if b.N > 1 {
		b.Fatal("the checksum is wrong")
	}
}

func BenchmarkIgnoresN(*testing.B) { spin(100_000) }

func BenchmarkSleeps(b *testing.B) {
	for b.Loop() {
		time.Sleep(5 * time.Millisecond)
	}
}

func BenchmarkParallel(b *testing.B) {
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
		}
	})
}

func BenchmarkStartsGoroutines(b *testing.B) {
	for b.Loop() {
		var group sync.WaitGroup
		for range 3 {
			group.Go(func() {
				for sum := 0; sum < 20_000_000; sum++ {
				}
			})
		}
		group.Wait()
	}
}

func BenchmarkAllocatesInSetUp(b *testing.B) {
	kept = make([]byte, 1<<10)
	b.SetBytes(1000)
	for range b.N {
		spin(10_000)
	}
}

func BenchmarkWorksInBatches(b *testing.B) {
	for done := 0; done < b.N; done += 1024 {
		for range 1024 {
			kept = make([]byte, 8)
			spin(300)
		}
	}
}

func BenchmarkFlushesWithinACall(b *testing.B) {
	for i := range b.N {
		spin(100)
		if i%100_000 == 99_999 {
			kept = make([]byte, 100_000)
			spin(30_000_000)
		}
	}
}

var table map[int]int

func BenchmarkFill(b *testing.B) {
	table = map[int]int{}
	for b.Loop() {
	}
}

func BenchmarkNeedsFill(b *testing.B) {
	for b.Loop() {
		table[0]++
	}
}

func BenchmarkHoldsALock(b *testing.B) {
	if err := os.Mkdir(*lock, 0o777); err != nil {
		b.Fatal(err)
	}
	defer os.Remove(*lock)
	for b.Loop() {
		spin(100)
	}
}

func BenchmarkEndings(b *testing.B) {
	b.Run("skips", func(b *testing.B) { b.Skip("not today") })
	b.Run("fails", func(b *testing.B) { b.Fatal("no luck") })
	b.Run("crashes", func(*testing.B) { panic("out of luck") })
	b.Run("exits", func(*testing.B) { os.Exit(0) })
	b.Run("a (b)|\"c\"", func(b *testing.B) {
		fmt.Print("PASS\nno newline")
		for b.Loop() {
		}
	})
}

func BenchmarkHangs(*testing.B) { time.Sleep(time.Hour) }
