package cost_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/internal/test/fixture/heavy"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/xml"
)

const long = 1 << 20

// expectShort expects an error whose message and path are short, and whose cost is in proportion to the input.
func expectShort(t *testing.T, what string, o options, data []byte, v any) error {
	t.Helper()
	allocated, err := cost(o, data, v)
	if err == nil {
		t.Errorf("%s: no error", what)
		return nil
	}
	if message := err.Error(); len(message) > 2500 || allocated > 10*len(data)+1<<20 {
		t.Errorf("%s: %d bytes allocated for %d of input, and a message of %d: %.100s", what, allocated, len(data), len(message), message)
	}
	if e, ok := errors.AsType[*kiln.Error](err); ok && (len(e.Path) > 2000 || len(e.Err.Error()) > 2500) {
		t.Errorf("%s: a path of %d bytes, and a cause of %d", what, len(e.Path), len(e.Err.Error()))
	}
	return err
}

func TestErrorsQuoteLittleOfTheirInput(t *testing.T) {
	text := strings.Repeat("\x7f", long) // which takes four bytes each when it is quoted
	onBothPaths(t, allFormats, func(t *testing.T, f format) {
		f.strict = true
		for what, v := range map[string]members{
			"an unknown key":    {text: 1},
			"a key in the path": {"totals": members{text: "x"}},
			"a key":             {"names": members{text: "x"}},
			"a method":          {"counts": []string{text}},
			"a time":            {"at": text},
			"a layout":          {"day": text},
			"a quoted number":   {"quoted": text},
			"a big.Int":         {"bigint": text[:20_000]},
		} {
			expectShort(t, what, f.options(), f.marshal(t, v), new(heavy.Form))
		}
		data := f.marshal(t, members{"any": members{text: []int{1, 2}}})
		expectShort(t, "a key before the end", f.options(), data[:len(data)-3], new(heavy.Form))
	})
}

func TestLongNumbersAreNotQuotedWhole(t *testing.T) {
	digits := strings.Repeat("9", long)
	onBothPaths(t, []string{"json"}, func(t *testing.T, f format) {
		for _, input := range []string{`{"int":%s}`, `{"any":%s}`, `{"quoted":"%s"}`, `{"names":{"%s":""}}`} {
			expectShort(t, input, f.options(), fmt.Appendf(nil, input, digits), new(heavy.Form))
		}
	})
	twice := fmt.Appendf(nil, `{"%s":1,"%[1]s":2}`, digits)
	expectShort(t, "a duplicate key", json.Options{RejectDuplicateKeys: true}, twice, new(any))
}

func TestASymbolDoesNotMultiplyAPath(t *testing.T) {
	data := []byte("\x75\xb6\x01\x00\x01\x86\xa0" + strings.Repeat("k", 100_000) + strings.Repeat("\x75\xb0\x01", 999))
	err := expectShort(t, "nested maps", binc.Options{}, data, new(any))
	if e, ok := errors.AsType[*kiln.Error](err); !ok || !strings.HasPrefix(e.Path, `["kkk`) || !strings.Contains(e.Path, `…"]…["k`) {
		t.Errorf("got %v", err)
	}
}

func TestALongPathKeepsItsEnds(t *testing.T) {
	input := `{"first":` + strings.Repeat(`{"step":`, 5000) + `{"last":[0,x`
	err := expectShort(t, "nested objects", json.Options{}, []byte(input+strings.Repeat(" ", long)), new(struct{}))
	if e, ok := errors.AsType[*kiln.Error](err); !ok || !strings.HasPrefix(e.Path, "first.step.") || !strings.HasSuffix(e.Path, ".step.last[1]") {
		t.Errorf("got %v", err)
	}
}

func TestXMLErrorsQuoteLittleOfTheirInput(t *testing.T) {
	type document struct {
		XMLName xml.Name `xml:"a"`
		N       int
		At      time.Time
		Count   heavy.Count
	}
	var siblings strings.Builder
	for n := range long / 8 {
		fmt.Fprintf(&siblings, "<e%x/>", n)
	}
	name := strings.Repeat("n", long)
	for _, input := range []string{
		"<%s/>", "<a><%s/></a>", `<a %s=""/>`, "<a><N>%s</N></a>", "<a><At>%s</At></a>", "<a><Count>%s</Count></a>", "<a><%s>",
	} {
		expectShort(t, input, xml.Options{DisallowUnknownFields: true}, fmt.Appendf(nil, input, name), new(document))
	}
	expectShort(t, "many names", xml.Options{}, []byte("<a>"+siblings.String()+"<N>x</N></a>"), new(document))
}

type refusing struct{ err func(text []byte) error }

func (r *refusing) UnmarshalText(text []byte) error { return r.err(text) }

func TestACutErrorKeepsItsCause(t *testing.T) {
	sentinel := errors.New("no")
	onBothPaths(t, allFormats, func(t *testing.T, f format) {
		data := f.marshal(t, strings.Repeat("x", long))
		if err := f.options().Unmarshal(data, &refusing{func([]byte) error { return sentinel }}); err != sentinel {
			t.Errorf("a short error: got %v", err)
		}
		err := f.options().Unmarshal(data, &refusing{func(text []byte) error { return fmt.Errorf("bad %s: %w", text, sentinel) }})
		if message := err.Error(); !errors.Is(err, sentinel) || len(message) > 1000 || !strings.HasPrefix(message, "bad x") || !strings.HasSuffix(message, "x: no") {
			t.Errorf("a long error: got %.1000v", err)
		}
		if err := f.options().Unmarshal(data, new(heavy.Count)); !errors.Is(err, strconv.ErrSyntax) {
			t.Errorf("strconv's error: got %.1000v", err)
		}
	})
}

func TestNumbersForMathBigHaveALimit(t *testing.T) {
	digits := strings.Repeat("9", 100_001)
	onBothPaths(t, allFormats, func(t *testing.T, f format) {
		var integer any = digits
		if f.name == "json" {
			integer = json.Number(digits)
		}
		for _, v := range []members{
			{"bigint": integer}, {"float": digits}, {"rat": "1/" + digits}, {"decimal": digits}, {"decimal": strings.Repeat("9_", 60_000) + "9"},
			{"float": "1e100001"}, {"float": "0x1p-1_000_000"}, {"rat": "1e999999"}, {"decimal": "1e999999999"},
		} {
			if err := f.options().Unmarshal(f.marshal(t, v), new(heavy.Form)); err == nil || !strings.Contains(err.Error(), "100000") {
				t.Errorf("%.30v: got %v", v, err)
			}
		}
		f.unmarshal(t, f.marshal(t, members{"decimal": digits[1:], "float": "1e-400", "rat": "0x1e1234567"}), new(heavy.Form))
	})
}
