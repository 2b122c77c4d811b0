package gen

import "slices"

// worstNeon returns the worst known input of neon, from a list that has avx2's.
// The two share all but their kernels, whose cost does not depend on the cases.
func worstNeon[C any](families []Family[C]) Family[C] {
	family := families[slices.IndexFunc(families, func(f Family[C]) bool { return f.Name == "worst-avx2" })]
	family.Name = "worst-neon"
	return family
}
