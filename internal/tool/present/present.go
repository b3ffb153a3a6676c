// Package present turns measurements into what people read: figures with units,
// tables for a terminal or Markdown, and bar charts in SVG.
//
// Whatever it is given stays text, in every form of output.
package present

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// None stands for a figure that is not known. The functions here return it for NaN.
const None = "-"

// Number rounds to three significant digits, but keeps all those before the point: 0.25, 9.87, 98.7, 9877.
func Number(v float64) string {
	decimals := 0
	switch size := math.Abs(v); {
	case math.IsNaN(v) || math.IsInf(v, 0):
		return None
	case size < 9.995:
		decimals = 2
	case size < 99.95:
		decimals = 1
	}
	return strconv.FormatFloat(v, 'f', decimals, 64)
}

// Count writes a mean of whole numbers, such as allocations per call: 0, 2, 2.5, 1204.
func Count(v float64) string {
	if tenths := math.Round(v*10) / 10; tenths < 100 {
		return strconv.FormatFloat(tenths, 'f', -1, 64)
	}
	return Number(v)
}

// Time writes nanoseconds in the unit that suits them: 87.1 ns, 1.20 µs.
func Time(ns float64) string { return scaled(ns, "ns", "µs", "ms", "s") }

// Bytes writes a size in decimal units: 87 B, 1.20 kB.
func Bytes(n float64) string {
	if n < 999.5 {
		return fmt.Sprintf("%.0f B", n)
	}
	return scaled(n, "B", "kB", "MB", "GB")
}

// Spread writes a fraction as a margin: ±3%.
func Spread(fraction float64) string {
	if math.IsNaN(fraction) {
		return None
	}
	return fmt.Sprintf("±%.0f%%", 100*fraction)
}

// Ratio writes how many times faster one thing is than another, and marks a tie: 2.31×, 1.04× (tie).
func Ratio(times float64, tie bool) string {
	switch text := Number(times); {
	case text == None:
		return None
	case tie:
		return text + "× (tie)"
	case times < 0.095:
		return strconv.FormatFloat(times, 'g', 2, 64) + "×"
	default:
		return text + "×"
	}
}

// scaled picks among units that are each a thousand times the one before.
func scaled(v float64, units ...string) string {
	if math.IsNaN(v) {
		return None
	}
	for v >= 999.5 && len(units) > 1 {
		v, units = v/1000, units[1:]
	}
	return Number(v) + " " + units[0]
}

// Plain spells out the characters that would act on a terminal or on the
// text around them, such as line ends, escapes and changes of direction.
func Plain(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// Escape makes text stand for itself in Markdown, in a table's cell too.
func Escape(text string) string {
	var b strings.Builder
	for _, r := range Plain(text) {
		if strings.ContainsRune("\\`*_[]<>|&~$", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

func width(text string) int { return utf8.RuneCountInString(text) }
