package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/stats"
)

// Number writes three significant digits, and no exponent.
func Number(v float64) string {
	if v == 0 || math.IsInf(v, 0) {
		return strings.Replace(fmt.Sprint(v), "+Inf", "∞", 1)
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.2e", v), 64) // it parses what was just formatted
	return strconv.FormatFloat(rounded, 'f', max(0, 2-int(math.Floor(math.Log10(math.Abs(rounded))))), 64)
}

// amount writes a figure in a unit other than time, such as 0.02, 3.01 or 8192, without trailing zeros.
// It keeps two decimals however large the figure is, since one more allocation in 100 ops is a finding.
func amount(v float64) string {
	decimals := 2
	if v != 0 && math.Abs(v) < 1 {
		decimals = min(9, 2-int(math.Floor(math.Log10(math.Abs(v)))))
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(v, 'f', decimals, 64), "0"), ".")
}

func duration(ns float64) string { return scaled(ns, "ns", "µs", "ms", "s") }

func memory(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return scaled(float64(bytes), "B", "kB", "MB", "GB")
}

// scaled writes a value in the largest of the units that leaves it over 1. Each unit is 1,000 of the one before.
func scaled(v float64, units ...string) string {
	for len(units) > 1 && v >= 999.5 {
		v /= 1000
		units = units[1:]
	}
	return Number(v) + " " + units[0]
}

// roughly keeps two digits: a crossover is read off a line between two points.
func roughly(x float64) string {
	unit := math.Pow10(max(0, int(math.Log10(x))-1))
	return fmt.Sprintf("%.0f", math.Round(x/unit)*unit)
}

func percent(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) }

// change writes a ratio as a signed percentage.
func change(ratio float64) string {
	if math.Abs(ratio-1) >= 0.995 {
		return fmt.Sprintf("%+.0f%%", 100*(ratio-1))
	}
	return fmt.Sprintf("%+.1f%%", 100*(ratio-1))
}

// changes writes an interval as signed percentages.
func changes(r stats.Ratio) string {
	if !r.Bounded() {
		return "too few samples"
	}
	return change(r.Low) + " to " + change(r.High)
}

// factor writes a number of times with three digits, or with four if three would make it 1.00.
func factor(times float64) string {
	if Number(times) == "1.00" {
		return fmt.Sprintf("%.3f×", times)
	}
	return Number(times) + "×"
}

// factors writes an interval of factors, with a fourth digit at both ends if three would hide its width or its side.
func factors(low, high float64) string {
	if high < 1.1 && (Number(low) == Number(high) || Number(low) == "1.00") {
		return fmt.Sprintf("%.3f× to %.3f×", low, high)
	}
	return Number(low) + "× to " + Number(high) + "×"
}

// direction words a ratio of times, such as "12.3× faster".
func direction(ratio float64) string {
	if ratio < 1 {
		return factor(1/ratio) + " faster"
	}
	return factor(ratio) + " slower"
}
