// Package cores keeps the contenders of a round on one core, where the system allows: on Linux.
// Two cores can differ in speed by half at the same moment, which would undo the pairing.
package cores

// A Core is a logical processor, or Any.
type Core int

// Any leaves the choice to the system.
const Any Core = -1
