package main

import (
	"bytes"
	"io"
	"testing"

	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
)

// shortReads gives at most what a TLS record holds.
type shortReads struct{ io.Reader }

func (r shortReads) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(len(p), 16<<10)]) }

// BenchmarkOneLargeValue reads a value with a new Decoder, as an HTTP handler does.
func BenchmarkOneLargeValue(b *testing.B) {
	for _, f := range []struct {
		name      string
		marshal   func(any) ([]byte, error)
		unmarshal func([]byte, any) error
		decode    func(io.Reader, any) error
	}{
		{"json", json.Marshal, json.Unmarshal, func(r io.Reader, v any) error { return json.NewDecoder(r).Decode(v) }},
		{"msgpack", msgpack.Marshal, msgpack.Unmarshal, func(r io.Reader, v any) error { return msgpack.NewDecoder(r).Decode(v) }},
	} {
		data, err := f.marshal(sampleOrders(1000))
		if err != nil {
			b.Fatal(err)
		}
		run := func(name string, read func(any) error) {
			b.Run(f.name+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					if err := read(new([]order)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("Unmarshal", func(v any) error { return f.unmarshal(data, v) })
		run("FullReads", func(v any) error { return f.decode(bytes.NewReader(data), v) })
		run("ShortReads", func(v any) error { return f.decode(shortReads{bytes.NewReader(data)}, v) })
	}
}
