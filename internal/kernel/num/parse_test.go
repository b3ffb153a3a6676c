package num

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/guard"
	"github.com/kiln/kiln/internal/test/rounds"
)

// numberPrefix matches as much of a text as could begin a JSON number.
var numberPrefix = regexp.MustCompile(`^-?(?:(?:0|[1-9]\d*)(?:(?:\.\d+)?[eE][+-]?\d*|\.\d*)?)?`)

// checkParse holds both parsers against the grammar and strconv on any text.
func checkParse(t *testing.T, text string) {
	t.Helper()
	end := len(numberPrefix.FindString(text))
	if end > 0 && '0' <= text[end-1] && text[end-1] <= '9' {
		checkParseAt(t, text, end)
		return
	}
	if _, got, s := ParseFloat64([]byte(text), 0); got != end || s != Malformed {
		t.Fatalf("ParseFloat64(%q) ends at %d with status %d, want %d and Malformed", text, got, s, end)
	}
	if _, got, s := ParseFloat32([]byte(text), 0); got != end || s != Malformed {
		t.Fatalf("ParseFloat32(%q) ends at %d with status %d, want %d and Malformed", text, got, s, end)
	}
}

// checkNumber parses a well-formed number at the end of a buffer and in its middle.
func checkNumber(t *testing.T, number string) {
	t.Helper()
	checkParseAt(t, number, len(number))
	checkParseAt(t, number+",12345678", len(number))
}

// checkParseAt checks a text that starts with a number of the given length.
func checkParseAt(t *testing.T, text string, length int) {
	// Digits lie before the start and beyond the length, and must not be read.
	b := []byte("9" + text + "99999999")[:1+len(text)]
	for _, bitSize := range []int{64, 32} {
		want, err := strconv.ParseFloat(text[:length], bitSize)
		wantStatus := OK
		if err != nil {
			wantStatus = OutOfRange
		}
		got, end, s := ParseFloat64(b, 1)
		if bitSize == 32 {
			var narrow float32
			narrow, end, s = ParseFloat32(b, 1)
			got = float64(narrow)
		}
		if math.Float64bits(got) != math.Float64bits(want) || end != 1+length || s != wantStatus {
			t.Helper()
			t.Fatalf("ParseFloat%d(%q) = %v, %d, %d, want %v, %d, %d", bitSize, text, got, end-1, s, want, length, wantStatus)
		}
	}
}

var awkwardTexts = []string{
	"", "-", "+1", ".5", "1.", "1.e1", "1e", "1e+", "-01", "00", "0x10", "1_000", "NaN", "Infinity", "1.5.5", "1e5e5",
	"0", "-0", "-0.0", "0e999999", "-0e-999999", "0.00000000000000000000000000",
	"1e22", "1e23", "1e-22", "1e-23", "9007199254740992", "9007199254740993", "9007199254740995",
	"9007199254740993.00000000000000000001", "9999999999999999999", "18446744073709551615", "18446744073709551616",
	"1.8446744073709551616", "0.18446744073709551616", "0.00000000000000000000000000000000000012345",
	"1.7976931348623157e308", "1.7976931348623158e308", "1.7976931348623159e308", "-1e309", "1e323", "1e324",
	"2.2250738585072011e-308", "2.2250738585072014e-308", "4.9e-324", "2.4703282292062327e-324", "2.4703282292062328e-324",
	"3.4028235e38", "3.4028235677973366e38", "3.4028235677973367e38", "1.1754943e-38", "7.006492321624085e-46",
	"7.006492321624086e-46", "16777217", "16777217.000000001", "1.000000059604644776", "7.038531e-26",
	"1e00000000000000000000001", "1e4294967297", "1e18446744073709551617", "1e-18446744073709551617",
	"1" + strings.Repeat("0", 400),
	"1" + strings.Repeat("0", 900) + "e-900",
	"0." + strings.Repeat("0", 20000) + "1e20001",
	"0." + strings.Repeat("0", 200000) + "1e200001",
}

func TestParseAwkwardTexts(t *testing.T) {
	for _, text := range awkwardTexts {
		checkParse(t, text)
		checkParse(t, text+"]         ")
	}
}

func TestParseEveryShortText(t *testing.T) {
	var extend func(text string)
	extend = func(text string) {
		checkParse(t, text)
		if len(text) < 5 {
			for _, c := range "017-+.eE," {
				extend(text + string(c))
			}
		}
	}
	extend("")
}

func TestParseStopsAtEveryByte(t *testing.T) {
	const number = "-12.3456789012345678e+10"
	for i := range len(number) + 1 {
		for c := range 256 {
			checkParse(t, number[:i]+string([]byte{byte(c)})+"12345678")
		}
	}
}

func TestParseRandomDigits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	digits := func(n int) string {
		b := make([]byte, n)
		alphabet := []string{"0123456789", "0123456789", "00001", "99998"}[r.IntN(4)]
		for i := range b {
			b[i] = alphabet[r.IntN(len(alphabet))]
		}
		return string(b)
	}
	for range rounds.Of(100_000) {
		number := []string{"", "-"}[r.IntN(2)] + strconv.Itoa(r.IntN(10))
		if !strings.HasSuffix(number, "0") {
			number += digits(r.IntN(1 + r.IntN(24)))
		}
		if r.IntN(4) > 0 {
			number += "." + digits(1+r.IntN(24))
		}
		if r.IntN(2) > 0 {
			limit := []int{45, 350}[r.IntN(2)]
			number += "e" + strconv.Itoa(r.IntN(2*limit)-limit)
		}
		checkNumber(t, number)
	}
}

func TestParseNotableFloats(t *testing.T) {
	for _, f := range notableFloats() {
		for _, precision := range []int{-1, 18, 25} {
			checkNumber(t, strconv.FormatFloat(f, 'e', precision, 64))
		}
	}
}

func TestParseHalfwayCases(t *testing.T) {
	around := func(below, above float64) {
		mid := new(big.Float).SetPrec(64).SetFloat64(below)
		mid.Add(mid, big.NewFloat(above)).Quo(mid, big.NewFloat(2))
		digits, exp, _ := strings.Cut(mid.Text('e', 770), "e")
		exact := digits[:max(3, len(strings.TrimRight(digits, "0")))]
		for _, near := range []string{exact, exact + "1", digits[:18], digits[:20], digits[:21], digits[:30]} {
			checkNumber(t, near+"e"+exp)
		}
	}
	r := rand.New(rand.NewPCG(2, 2))
	for range rounds.Of(1500) {
		// Midpoints of the second kind are short enough to fit a uint64.
		for _, f := range []float64{math.Float64frombits(r.Uint64N(infinity64 - 1)), math.Ldexp(1+r.Float64(), 48+r.IntN(20))} {
			around(f, math.Nextafter(f, math.MaxFloat64))
		}
		f := math.Float32frombits(r.Uint32N(math.Float32bits(math.MaxFloat32)))
		around(float64(f), float64(math.Nextafter32(f, math.MaxFloat32)))
	}
}

func TestParseAllocatesNothing(t *testing.T) {
	for _, text := range []string{"1", "-12.5e30", "0.0012345678901234567", "9007199254740993", fmt.Sprintf("%.50f", math.Pi)} {
		b := []byte(text)
		if n := testing.AllocsPerRun(10, func() { ParseFloat64(b, 0); ParseFloat32(b, 0) }); n != 0 {
			t.Errorf("parsing %s allocates %v times", text, n)
		}
	}
}

func FuzzParseFloat(f *testing.F) {
	for _, text := range awkwardTexts {
		f.Add(text[:min(len(text), 100)])
	}
	area := guard.New(f, 1000)
	f.Fuzz(func(t *testing.T, text string) {
		checkParse(t, text)
		checkParseBesidePages(t, area, text[:min(len(text), 1000)])
	})
}
