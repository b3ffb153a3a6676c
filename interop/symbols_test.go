package interop

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/ugorji/go/codec"

	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/interop/shape"
)

func symbolHandle() *codec.BincHandle {
	h := &codec.BincHandle{AsSymbols: 1}
	h.Canonical = true
	return h
}

// The maps' keys make thousands of symbols, so ids of both widths occur.
func TestSymbolsLastAcrossAStream(t *testing.T) {
	var messages []any
	for _, f := range familiesExcept("Sized", "Numbered") {
		messages = append(messages, adjusted(f.values(), goCodecWritesBinc...)...)
	}
	theirs := encodeAll(t, messages, func(w io.Writer) encoder { return codec.NewEncoder(w, symbolHandle()) })
	for _, r := range routes {
		t.Run(r.name, func(t *testing.T) {
			o := binc.Options{Dialect: r.dialect, Canonical: true, Symbols: true}
			requireStream(t, o.NewDecoder(bytes.NewReader(theirs)), messages)
			ours := encodeAll(t, messages, func(w io.Writer) encoder { return o.NewEncoder(w) })
			requireStream(t, codec.NewDecoder(bytes.NewReader(ours), symbolHandle()), messages)
			requireSame(t, "the stream", hex.EncodeToString(ours), hex.EncodeToString(theirs))
		})
	}
}

// go-codec itself loses these symbols, and with them the fields that they name.
func TestSymbolsDefinedInASkippedField(t *testing.T) {
	message := map[string]any{"added": map[string]any{"name": 1, "next": 2}, "name": "root", "next": map[string]any{"name": "leaf"}}
	data := mustMarshal(t, goCodec{symbolHandle()}, message)
	want := detail{}.describe(shape.Tree{Name: "root", Next: &shape.Tree{Name: "leaf"}})
	for _, r := range routes {
		requireSame(t, r.name, detail{}.describe(mustUnmarshal(t, on(r, binc.Options{}), data, new(shape.Tree))), want)
	}
}

type encoder interface{ Encode(v any) error }

func encodeAll(t *testing.T, messages []any, open func(io.Writer) encoder) []byte {
	t.Helper()
	var stream bytes.Buffer
	e := open(&stream)
	for i, v := range messages {
		if err := e.Encode(v); err != nil {
			t.Fatalf("%T, message %d: %v", e, i, err)
		}
	}
	return stream.Bytes()
}

func requireStream(t *testing.T, d interface{ Decode(v any) error }, messages []any) {
	t.Helper()
	exact := detail{zones: true}
	for i, want := range messages {
		what, got := fmt.Sprintf("%T, message %d", d, i), newLike(want)
		if err := d.Decode(got); err != nil {
			t.Fatalf("%s: %v", what, err)
		}
		requireSame(t, what, exact.describe(got), exact.describe(want))
	}
	if err := d.Decode(new(any)); !errors.Is(err, io.EOF) {
		t.Fatalf("%T after the last message: got %v, want EOF", d, err)
	}
}
