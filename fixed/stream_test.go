package fixed_test

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/test/fixture/layouts"
)

// A recorder counts calls of Write, and fails once it has an error.
type recorder struct {
	data   []byte
	writes int
	err    error
}

func (r *recorder) Write(p []byte) (int, error) {
	r.data, r.writes = append(r.data, p...), r.writes+1
	return len(p), r.err
}

func TestEncoder(t *testing.T) {
	var out recorder
	e := fixed.NewEncoder(&out)
	expectError(t, e.Encode(layouts.Frame{Topic: strings.Repeat("x", 256)}), kiln.KindUnsupported, "len=u8")
	if err := e.Encode(layouts.Tree{Value: 1, Children: make([]layouts.Tree, 1)}); err != nil || out.writes != 1 || !bytes.Equal(out.data, unhex("0101 0000")) {
		t.Errorf("%d writes of %x, %v", out.writes, out.data, err)
	}
	out.err = io.ErrClosedPipe
	if first, second := e.Encode(int8(1)), e.Encode(int8(1)); first != out.err || second != out.err || out.writes != 2 {
		t.Errorf("a broken writer gave %v and %v after %d writes", first, second, out.writes)
	}
}

func TestEncodeSeqAndValues(t *testing.T) {
	frames := make([]layouts.Frame, 300)
	for i := range frames {
		frames[i] = layouts.Frame{Topic: fmt.Sprint(i), Payload: bytes.Repeat([]byte{byte(i)}, i+1)}
	}
	var out recorder
	err := fixed.EncodeSeq(fixed.NewEncoder(&out), slices.Values(frames))
	if whole, _ := fixed.Marshal(frames); err != nil || out.writes != 2 || !bytes.Equal(out.data, whole) {
		t.Fatalf("%d writes, %v", out.writes, err)
	}
	var back []layouts.Frame
	for frame, err := range fixed.For[layouts.Frame](fixed.Options{ZeroCopy: true}).Values(iotest.HalfReader(bytes.NewReader(out.data))) {
		back = append(back, frame)
		if err != nil {
			t.Fatal(err)
		}
	}
	if !reflect.DeepEqual(back, frames) {
		t.Error("the frames came back changed")
	}
	frames[1].Topic = strings.Repeat("x", 256)
	expectError(t, fixed.EncodeSeq(fixed.NewEncoder(&out), slices.Values(frames)), kiln.KindUnsupported, "(record 2, at [1].Topic)")
}

func TestEndsOfAStream(t *testing.T) {
	type small struct {
		N uint8 `kiln:",varint"`
	}
	const mismatch = "fixed: the varint 256 does not fit uint8 (record 2, offset 1, at N)"
	const torn = "unexpected EOF: the input is cut off (record 2, offset 1)"
	for want, r := range map[string]io.Reader{
		"":                               strings.NewReader(""),
		"1;" + mismatch + ";2;":          bytes.NewReader(unhex("01 8002 02")),
		"1;" + torn + ";":                bytes.NewReader(unhex("01 80")),
		"1;timeout;":                     io.MultiReader(bytes.NewReader(unhex("01 80")), iotest.ErrReader(iotest.ErrTimeout)),
		"io: read/write on closed pipe;": iotest.ErrReader(io.ErrClosedPipe),
	} {
		got := ""
		for v, err := range fixed.Values[small](r) {
			if err != nil {
				got += err.Error() + ";"
			} else {
				got += fmt.Sprint(v.N, ";")
			}
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for input, want := range map[string]error{"": io.EOF, "00": io.ErrUnexpectedEOF, zeroHeader + "00 00000001": io.ErrUnexpectedEOF} {
		if err := fixed.NewDecoder(bytes.NewReader(unhex(input))).Decode(new(layouts.Frame)); err != want {
			t.Errorf("%q gave %v, want %v", input, err, want)
		}
	}
	count := 0
	for _, err := range fixed.Values[[]byte](strings.NewReader("endless")) {
		count++
		expectError(t, err, kiln.KindUsage, "at least one byte")
	}
	if count != 1 {
		t.Errorf("a type that takes no bytes was yielded %d times", count)
	}
}
