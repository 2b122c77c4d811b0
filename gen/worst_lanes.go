package gen

import "slices"

// worstAsAVX2 returns the worst known input of another vector engine, from a list that has avx2's.
// They share all but their kernels, whose cost does not depend on the cases.
func worstAsAVX2[C any](families []Family[C], engine string) Family[C] {
	family := families[slices.IndexFunc(families, func(f Family[C]) bool { return f.Name == "worst-avx2" })]
	family.Name = "worst-" + engine
	return family
}
