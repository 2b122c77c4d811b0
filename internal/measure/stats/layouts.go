package stats

// ByLayout is Paired for rounds in which process p ran code layout p mod layouts. A layout's
// luck is the same in all its processes, and layouts 2k and 2k+1 are twins whose luck in
// alignment cancels. So each pair of twins counts once, as the mean of its two layouts.
func ByLayout(times, base []float64, perProcess, layouts, comparisons int) Ratio {
	medians := processMedians(times, base, perProcess)
	if layouts < 2 || len(medians) < 2 {
		return trimmed(medians, comparisons)
	}
	ofLayout := make([][]float64, min(layouts, len(medians)))
	for process, median := range medians {
		ofLayout[process%layouts] = append(ofLayout[process%layouts], median)
	}
	var pairs []float64
	for n := 0; n+1 < len(ofLayout); n += 2 { // a layout whose twin never ran is left out
		pairs = append(pairs, (Median(ofLayout[n])+Median(ofLayout[n+1]))/2)
	}
	return trimmed(pairs, comparisons)
}
