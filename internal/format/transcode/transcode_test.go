package transcode_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/transcode"
)

var (
	json    = transcode.JSON
	msgpack = format.MessagePack
	cbor    = format.CBOR
	binc    = format.Binc
	simple  = format.Simple
)

func convert(from, to *format.Format, allowed transcode.Loss, input []byte) ([]byte, error) {
	var out bytes.Buffer
	err := transcode.Stream(&out, bytes.NewReader(input), transcode.Options{From: from, To: to, Allowed: allowed})
	return out.Bytes(), err
}

// spelt returns the bytes of a test's text: JSON as it is, and the other formats from hexadecimal.
func spelt(t *testing.T, f *format.Format, text string) []byte {
	t.Helper()
	if f == json {
		return []byte(text)
	}
	b, err := hex.DecodeString(strings.NewReplacer(" ", "", "-", "").Replace(text))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func timeText(text string) string {
	return hex.EncodeToString(format.AppendText(cbor, []byte{0xc0}, format.StringLead, text))
}

func TestConversions(t *testing.T) {
	for _, c := range []struct {
		from, to    *format.Format
		input, want string
		loss        transcode.Loss
	}{
		{json, json, "", "", 0},
		{json, json, "\ufeff [ 1.50 , 1e999 ]\r\n\ufeff{ }\"a\"1 2", "[1.50,1e999]\n{}\n\"a\"\n1\n2", 0},
		{json, msgpack, `{"b":1,"a":1.0,"b":-0}`, "83 a162 01 a161 cb3ff0000000000000 a162 cb8000000000000000", 0},
		{json, cbor, `[18446744073709551616, -18446744073709551616]`, "82 c249010000000000000000 3bffffffffffffffff", 0},
		{json, simple, `-18446744073709551615`, "0f ffffffffffffffff", 0},
		{json, binc, `-9223372036854775809`, "27 8000000000000001", 0},
		{json, cbor, `[0.1, 0.10000000000000001, 0.1000000000000000000]`, "83" + strings.Repeat("fb3fb999999999999a", 3), 0},
		{json, cbor, `9007199254740993.0`, "fb4340000000000000", transcode.Rounded},
		{json, cbor, `4e-324`, "fb0000000000000001", transcode.Rounded},

		{msgpack, json, "ca3dcccccd", "0.10000000149011612", 0},
		{msgpack, cbor, "ca3dcccccd", "fa3dcccccd", 0},
		{msgpack, json, "c402 fffe", `"//4="`, transcode.BytesAsText},
		{msgpack, cbor, "a2 fffe", "42 fffe", transcode.TextAsBytes},
		{msgpack, simple, "a2 fffe", "d902 fffe", 0},
		{msgpack, json, "83 01c0 c3c0 c0c0", `{"1":null,"true":null,"null":null}`, transcode.KeyAsText},
		{msgpack, json, "83 0101 0102 02 81 a131 03", `{"1":1,"1":2,"2":{"1":3}}`, transcode.KeyAsText},
		{msgpack, cbor, "82 0101 a13102", "a2 0101 613102", 0},
		{msgpack, cbor, "81 9101 c0", "a1 8101 f6", 0},
		{msgpack, json, "d6ff00000001", `"1970-01-01T00:00:01Z"`, transcode.TimeAsText},
		{msgpack, cbor, "d6ff00000001", timeText("1970-01-01T00:00:01Z"), 0},
		{msgpack, binc, "d4 07 2a", "f5 07 2a", 0},
		{msgpack, json, "d4 07 2a", `{"$ext":7,"data":"Kg=="}`, transcode.ExtAsMap | transcode.BytesAsText},
		{msgpack, cbor, "d4 07 2a", "a2 6424657874 07 6464617461 412a", transcode.ExtAsMap},
		{binc, msgpack, "f5 ff 2a", "82 a424657874 ccff a464617461 c4012a", transcode.ExtAsMap},
		{binc, json, "66 75b401026162 90 75b001 91  75b001 92", "[{\"ab\":1},{\"ab\":2}]\n{\"ab\":3}", 0},

		{cbor, json, "d9d9f7 bf 7f61616162ff 9f01ff ff", `{"ab":[1]}`, 0},
		{cbor, msgpack, "9f 01 c24101 ff", "92 01 01", 0},
		{cbor, cbor, "84 c101 d82001 f7 f8ff", "84 c101 d82001 f7 f8ff", 0},
		{cbor, json, "83 f97e00 f97c00 f9fc00", `["NaN","Infinity","-Infinity"]`, transcode.FloatAsText},
		{cbor, msgpack, "f7", "c0", transcode.UndefinedAsNull},
		{cbor, json, "f0", `{"$simple":16}`, transcode.SimpleAsMap},
		{cbor, json, "d820 6161", `{"$tag":32,"value":"a"}`, transcode.TagAsMap},
		{cbor, json, "c1 fb3ddb7cdfd9d7bdbb", `{"$tag":1,"value":1e-10}`, transcode.TagAsMap},
		{cbor, json, "c1 fb3fb999999999999a", `"1970-01-01T00:00:00.1Z"`, transcode.TimeAsText},
		{cbor, json, "c1 f93e00", `"1970-01-01T00:00:01.5Z"`, transcode.TimeAsText},
		{cbor, json, timeText("1970-01-01T01:00:01+01:00"), `"1970-01-01T01:00:01+01:00"`, transcode.TimeAsText},
		{cbor, msgpack, timeText("1970-01-01T01:00:01+01:00"), "d6ff00000001", transcode.TimeInUTC},
		{cbor, json, timeText("1970-01-01T00:00:00.0000000001Z"), `{"$tag":0,"value":"1970-01-01T00:00:00.0000000001Z"}`, transcode.TagAsMap},
	} {
		input, want := spelt(t, c.from, c.input), spelt(t, c.to, c.want)
		if c.to == json && len(want) > 0 {
			want = append(want, '\n')
		}
		var got bytes.Buffer
		var warned bool
		options := transcode.Options{From: c.from, To: c.to, Allowed: c.loss, Warn: func(*kiln.Error) { warned = true }}
		err := transcode.Stream(&got, iotest.OneByteReader(bytes.NewReader(input)), options)
		if err != nil || !bytes.Equal(got.Bytes(), want) || warned != (c.loss != 0) {
			t.Errorf("%s to %s: got %q, %v, warned %t; want %q", c.input, transcode.Name(c.to), &got, err, warned, want)
		}
		if _, err := convert(c.from, c.to, ^c.loss, input); (err != nil) != (c.loss != 0) {
			t.Errorf("%s to %s, with its loss forbidden: got %v", c.input, transcode.Name(c.to), err)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		from, to    *format.Format
		input, want string
	}{
		{json, msgpack, "1\n[0,{\"a\":[-9223372036854775809]}]", "-9223372036854775809 (line 2, column 10, at [1].a[0])"},
		{json, binc, "-18446744073709551616", "binc cannot hold the integer"},
		{json, cbor, "[1e999]", "beyond the range of a float64 (line 1, column 2, at [0])"},
		{json, cbor, "1e-999", "beyond the range"},
		{json, cbor, `{"a":"\ud800"}`, "surrogate pair (line 1, column 7, at a)"},
		{json, json, "\"\xff\"", "invalid UTF-8"},
		{json, json, "2024-01-31", "after top-level value (line 1, column 5)"},
		{json, json, "007", "after top-level value"},
		{json, json, "[1 2]", "after array element"},
		{json, json, "[1,]", "trailing comma"},
		{json, json, "[,1]", "beginning of value"},
		{json, json, "[1", "ends inside an array"},
		{json, json, `{"a":`, "unexpected end"},
		{json, json, "\xff\xfe[\x00", "UTF-16"},
		{json, json, "\xef\xbb", "invalid character"},
		{json, json, strings.Repeat("[", 10_001), "MaxDepth"},
		{msgpack, json, "01 92 01 c1", "0xc1 (offset 3, at [1])"},
		{msgpack, json, "dd 7fffffff 01", "ends inside"},
		{msgpack, json, "dd ffffffff 01", "the input ends"}, // more than a 32-bit int counts
		{msgpack, json, "dc 00", "ends inside"},
		{msgpack, json, "91 81 90 01", "key that is an array"},
		{msgpack, json, "82 01a161 a131a162", `two different keys of a map would both be "1" in json (offset 4)`},
		{msgpack, json, "81 a16d 83 a461476b3d01 a17881c0c0 c402686902", `both be "aGk=" in json (offset 15, at m)`},
		{msgpack, json, "82 c300 a47472756500", `both be "true"`},
		{cbor, json, "a2 f97e0000 634e614e00", `both be "NaN"`},
		{cbor, simple, "a2 f600 f700", "alike in simple"},
		{json, cbor, "[-1" + strings.Repeat("0", 100_000) + "]", "more than 100000 digits is too long to convert (line 1, column 2, at [0])"},
		{json, msgpack, strings.Repeat("9", 5_000_000), "more than 100000 digits"},
		{cbor, json, "c2 59b000" + strings.Repeat("ff", 0xb000), "more than 100000 digits"},
		{cbor, json, "c3 5a00200000" + strings.Repeat("ff", 2<<20), "more than 100000 digits"},
		{cbor, json, "9b ffffffffffffffff", "lacks"},
		{cbor, json, "82 01 ff", "break"},
		{cbor, json, "c1 1b0000010000000000", "year"},
		{cbor, simple, "a1 6161 c249010000000000000000", "18446744073709551616 (offset 3, at a)"},
		{binc, json, "b001", "symbol"},
	} {
		_, err := convert(c.from, c.to, transcode.AnyLoss, spelt(t, c.from, c.input))
		if placed, ok := errors.AsType[*kiln.Error](err); !ok || !strings.Contains(placed.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.input, err, c.want)
		}
	}
}

func TestTheLongestIntegerComesBack(t *testing.T) {
	longest := "-" + strings.Repeat("9", 100_000) + "\n"
	packed, err := convert(json, cbor, 0, []byte(longest))
	if got, backErr := convert(cbor, json, 0, packed); err != nil || backErr != nil || string(got) != longest {
		t.Errorf("got %.20q, %v, %v", got, err, backErr)
	}
}

// A probe is an empty part of some input, which notes how much output there is when it is reached.
type probe struct {
	out  *bytes.Buffer
	seen int
}

func (p *probe) Read([]byte) (int, error) {
	p.seen = p.out.Len()
	return 0, io.EOF
}

func TestOutputKeepsUpWithInput(t *testing.T) {
	element := `"` + strings.Repeat("x", 1000) + `"`
	array := []byte("[" + strings.Repeat(element+",", 1200) + element + "]\n")
	packed, _ := convert(json, msgpack, 0, array)
	for _, c := range []struct {
		from, to    *format.Format
		input, want []byte
	}{
		{json, msgpack, []byte("{}\n{}"), []byte("{}\n{}\n")},
		{json, json, array, array},
		{json, cbor, array, array},
		{msgpack, binc, packed, array},
	} {
		var out bytes.Buffer
		p, cut := &probe{out: &out}, len(c.input)-2
		input := io.MultiReader(bytes.NewReader(c.input[:cut]), p, bytes.NewReader(c.input[cut:]))
		if err := transcode.Stream(&out, input, transcode.Options{From: c.from, To: c.to}); err != nil || p.seen == 0 {
			t.Errorf("%s to %s: %d bytes were written before the end, %v", transcode.Name(c.from), transcode.Name(c.to), p.seen, err)
		}
		if got, err := convert(c.to, json, 0, out.Bytes()); err != nil || !bytes.Equal(got, c.want) {
			t.Errorf("%s to %s and on to json: got %.40q, %v", transcode.Name(c.from), transcode.Name(c.to), got, err)
		}
	}
}

func TestReadErrorsStayBare(t *testing.T) {
	for _, from := range []*format.Format{json, cbor} {
		input := io.MultiReader(strings.NewReader("["), iotest.ErrReader(io.ErrClosedPipe))
		if err := transcode.Stream(io.Discard, input, transcode.Options{From: from}); err != io.ErrClosedPipe {
			t.Errorf("%s: got %v", transcode.Name(from), err)
		}
	}
}
