package host

import (
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// ClockName says what samples are timed by. On Windows both CPU time and time.Now
// advance in steps of milliseconds, so it is the performance counter.
const ClockName = "wall"

var performanceCounter = sync.OnceValues(func() (*windows.LazyProc, int64) {
	kernel := windows.NewLazySystemDLL("kernel32.dll")
	var frequency int64
	_, _, _ = kernel.NewProc("QueryPerformanceFrequency").Call(uintptr(unsafe.Pointer(&frequency))) // it cannot fail
	return kernel.NewProc("QueryPerformanceCounter"), frequency
})

// Now returns the time by which samples are taken, from an arbitrary start.
func Now() time.Duration {
	counter, frequency := performanceCounter()
	var ticks int64
	_, _, _ = counter.Call(uintptr(unsafe.Pointer(&ticks))) // it cannot fail
	return time.Duration(ticks/frequency)*time.Second + time.Duration(ticks%frequency*1e9/frequency)
}
