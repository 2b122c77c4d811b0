// Package catalog lists the engines that ship with boardbench.
//
// Each list starts with the game's reference and ends with auto, which gives
// every case to the fastest engine that accepts it on this CPU. An engine in a
// list is tested, benchmarked, profiled and reported with no further work.
package catalog
