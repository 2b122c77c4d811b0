// Package cores places processes on cores and tells what they had of the machine, where the system
// allows: on Linux. The contenders of a round share one core, since two cores can differ in speed by
// half at the same moment, which would undo the pairing.
package cores

// A Core is a logical processor, or Any.
type Core int

// Any leaves the choice to the system.
const Any Core = -1
