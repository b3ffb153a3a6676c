package streams_test

import (
	"bytes"
	"errors"
	"io"
	"net/rpc"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/compat/codec"
	"github.com/kiln/kiln/compat/easyjson"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/xml"
)

// A stalled reader never gives anything, not even an error.
type stalled struct{}

func (stalled) Read([]byte) (int, error) { return 0, nil }

func stallAfter(data []byte) io.Reader { return io.MultiReader(bytes.NewReader(data), stalled{}) }

func TestAStalledReaderIsAnError(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		data, _ := f.write(t, logged[1])
		array := f.array(t, logged[1])
		for cut := range len(data) - 1 {
			_, errs := collect(f.Values(stallAfter(data[:cut])))
			errs = append(errs, f.newDecoder(stallAfter(data[:cut])).Decode(new(entry)))
			if c, ok := f.entryCodec.(arrayCodec); ok {
				_, more := collect(c.Elements(stallAfter(array[:cut])))
				errs = append(errs, more...)
			}
			if len(errs) < 2 || slices.ContainsFunc(errs, func(err error) bool { return err != io.ErrNoProgress }) {
				t.Fatalf("stalled at %d: %v", cut, errs)
			}
		}
	})

	d := fixed.NewDecoder(stallAfter([]byte{1, 2, 3}))
	if first, second := d.Decode(new(uint16)), d.Decode(new(uint16)); first != nil || second != io.ErrNoProgress {
		t.Errorf("values of a fixed size: %v, %v", first, second)
	}
	if err := xml.NewDecoder(stallAfter([]byte("\xff\xfe<\x00a"))).Decode(new(entry)); err != io.ErrNoProgress {
		t.Errorf("UTF-16: %v", err)
	}
	o := xml.Options{CharsetReader: func(string, io.Reader) (io.Reader, error) { return stalled{}, nil }}
	if err := o.Unmarshal([]byte(`<?xml version="1.0" encoding="own"?><e/>`), new(entry)); err == nil || !strings.Contains(err.Error(), io.ErrNoProgress.Error()) {
		t.Errorf("a CharsetReader: %v", err)
	}
}

// A short writer drops the last byte that it is given, and does not say so.
type short struct{}

func (short) Write(p []byte) (int, error) { return max(len(p)-1, 0), nil }

func TestAShortWriteIsAnError(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		e := f.newEncoder(short{})
		for name, err := range map[string]error{
			"Encoder":             e.Encode(logged[0]),
			"Encoder, again":      e.Encode(logged[0]),
			"Codec":               f.Encode(short{}, &logged[0]),
			"EncodeSeq":           f.encodeSeq(short{}, logged...),
			"EncodeSeq in pieces": f.encodeSeq(short{}, slices.Repeat(logged, 3000)...),
		} {
			if err != io.ErrShortWrite {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

func TestEasyjsonsStreamsAreHeldToTheSame(t *testing.T) {
	raw := easyjson.RawMessage(`{}`)
	if _, err := easyjson.MarshalToWriter(&raw, short{}); err != io.ErrShortWrite {
		t.Errorf("MarshalToWriter: %v", err)
	}
	if err := easyjson.UnmarshalFromReader(stallAfter([]byte("{")), &raw); err != io.ErrNoProgress {
		t.Errorf("UnmarshalFromReader: %v", err)
	}
}

func TestCodecsStreamsAreHeldToTheSame(t *testing.T) {
	for _, h := range []codec.Handle{new(codec.JsonHandle), new(codec.MsgpackHandle), new(codec.CborHandle)} {
		if err := codec.NewEncoder(short{}, h).Encode("text"); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%T: Encode: %v", h, err)
		}
		if err := codec.NewDecoder(stalled{}, h).Decode(new(string)); !errors.Is(err, io.ErrNoProgress) {
			t.Errorf("%T: Decode: %v", h, err)
		}
		connection := struct {
			stalled
			short
			io.Closer
		}{}
		if err := codec.GoRpc.ClientCodec(connection, h).WriteRequest(new(rpc.Request), 1); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%T: WriteRequest: %v", h, err)
		}
	}
}
