package stream_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/json"
)

// A sink records its writes, and fails from some count of them on.
type sink struct {
	data            []byte
	writes, largest int
	failsAt         int
}

func (s *sink) Write(p []byte) (int, error) {
	s.writes++
	if s.failsAt > 0 && s.writes >= s.failsAt {
		return 0, errBroken
	}
	s.data, s.largest = append(s.data, p...), max(s.largest, len(p))
	return len(p), nil
}

func (f format) streamsArrays() bool { return f.is("json") || f.is("cbor") }

func TestEncodeSeqWritesWhatASliceWould(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for _, count := range []int{0, 1, 20, 3000} {
			orders, s := randomOrders(4, count), new(sink)
			_, encodeSeq := apiOf[order](f).encoder(s)
			if err := encodeSeq(slices.Values(orders)); err != nil {
				t.Fatal(err)
			}
			if f.name != "cbor" && !bytes.Equal(s.data, f.stream(t, orders)) {
				t.Errorf("%d items: got %.100q", count, s.data)
			}
			if inPieces := s.writes > 1; inPieces != (f.streamsArrays() && count == 3000) {
				t.Errorf("%d items in %d writes", count, s.writes)
			}
			expectRecords(t, apiOf[order](f).Elements(bytes.NewReader(s.data)), orders)
		}
	})
}

func TestEncodeSeqFollowsTheOptions(t *testing.T) {
	indented, canonical := json.Options{Prefix: ">", Indent: "  "}, cbor.Options{Canonical: true}
	for count := range 4 {
		var got, want bytes.Buffer
		orders := randomOrders(5, count)
		errs := [4]error{
			json.EncodeSeq(indented.NewEncoder(&got), slices.Values(orders)), indented.NewEncoder(&want).Encode(orders),
			cbor.EncodeSeq(canonical.NewEncoder(&got), slices.Values(orders)), canonical.NewEncoder(&want).Encode(orders),
		}
		if errs != [4]error{} || got.String() != want.String() {
			t.Errorf("got %q and %v, want %q", &got, errs, &want)
		}
	}
}

func TestAFailedEncodeSeqBreaksTheEncoderOnlyIfItHasWritten(t *testing.T) {
	bad := object{"key": make(chan int)}
	inAllFormats(t, func(t *testing.T, f format) {
		s := new(sink)
		encode, encodeSeq := apiOf[any](f).encoder(s)
		expectError(t, encodeSeq(slices.Values([]any{order{}, bad})), kiln.KindUnsupported, 2, "[1].key", "chan")
		if err := encode(order{}); err != nil || !bytes.Equal(s.data, f.stream(t, order{})) {
			t.Errorf("got %q, %v", s.data, err)
		}
		err := encodeSeq(slices.Values(append(anys(randomOrders(6, 2000)), bad)))
		if next := encode(1); err == nil || (next == err) != f.streamsArrays() {
			t.Errorf("got %v, and then %v", err, next)
		}

		s = &sink{failsAt: 1}
		encode, encodeSeq = apiOf[any](f).encoder(s)
		if err, next := encodeSeq(slices.Values(anys(randomOrders(6, 2000)))), encode(1); err != errBroken || next != errBroken || s.writes != 1 {
			t.Errorf("got %v and %v after %d writes", err, next, s.writes)
		}
	})
}

type (
	shape       interface{ isShape() }
	label       struct{ Text string }
	handwritten string
)

func (label) isShape() {}

func init() { kiln.Union("kind", map[string]shape{"label": label{}}) }

func (h handwritten) MarshalKiln(w *kiln.Writer) error {
	w.String(string(h))
	return nil
}

func TestWriteInPieces(t *testing.T) {
	orders := randomOrders(7, 8000)
	type sparse struct {
		N int `json:",omitempty"`
	}
	long := strings.Repeat("é", 150)
	large := object{
		"orders":   orders,
		"numbers":  make([]float64, 100_000),
		"sparse":   make([]sparse, 200_000),
		"strings":  slices.Repeat([]string{long}, 2000),
		"bytes":    slices.Repeat([][]byte{[]byte(long)}, 2000),
		"variants": slices.Repeat([]shape{label{long}}, 2000),
		"methods":  slices.Repeat([]handwritten{handwritten(long)}, 2000),
	}
	inAllFormats(t, func(t *testing.T, f format) {
		f.inPieces = f.name != "cbor-indefinite" && f.name != "binc-symbols"
		if !f.inPieces {
			t.Skip("these styles rewrite the whole value")
		}
		for name, v := range large {
			s := new(sink)
			encode, _ := apiOf[any](f).encoder(s)
			if err := encode(v); err != nil || !bytes.Equal(s.data, f.stream(t, v)) || s.largest > 96<<10 {
				t.Errorf("%s: %d bytes, up to %d at once, %v", name, len(s.data), s.largest, err)
			}
		}

		s := &sink{failsAt: 2}
		encode, _ := apiOf[any](f).encoder(s)
		if err, next := encode(orders), encode(1); err != errBroken || next != errBroken || s.writes != 2 {
			t.Errorf("got %v and %v after %d writes", err, next, s.writes)
		}

		encode, _ = apiOf[any](f).encoder(new(sink))
		early, fine, late := encode(func() {}), encode(1), encode([]any{orders, func() {}})
		if next := encode(1); early == nil || fine != nil || late == nil || next != late {
			t.Errorf("got %v, %v, %v and %v", early, fine, late, next)
		}
	})
}
