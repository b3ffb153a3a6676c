// Package streams_test holds every format's streams to the same rules of recovery.
package streams_test

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/test/fixture/journal"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
	"github.com/kiln/kiln/xml"
)

type (
	entry   = journal.Entry
	entries = iter.Seq2[entry, error]
)

type entryCodec interface {
	Values(io.Reader) entries
	Encode(io.Writer, *entry) error
	Generated() bool
}

type arrayCodec interface {
	Elements(io.Reader, ...string) entries
}

type encoder interface{ Encode(any) error }

type decoder interface {
	Decode(any) error
	InputOffset() int64
}

// A format is a package's stream functions, with options.
type format struct {
	entryCodec
	name       string
	newEncoder func(io.Writer) encoder
	newDecoder func(io.Reader) decoder
	encodeSeq  func(io.Writer, ...entry) error
}

type options[E encoder, D decoder] interface {
	NewEncoder(io.Writer) E
	NewDecoder(io.Reader) D
}

func formatOf[O options[E, D], C entryCodec, E encoder, D decoder](name string, o O, codecFor func(O) C, encodeSeq func(E, iter.Seq[entry]) error) format {
	return format{
		entryCodec: codecFor(o), name: name,
		newEncoder: func(w io.Writer) encoder { return o.NewEncoder(w) },
		newDecoder: func(r io.Reader) decoder { return o.NewDecoder(r) },
		encodeSeq:  func(w io.Writer, items ...entry) error { return encodeSeq(o.NewEncoder(w), slices.Values(items)) },
	}
}

// bothWays runs a test on generated code and on the engine, for which dialect gives a format's tag keys.
func bothWays(t *testing.T, test func(t *testing.T, generated bool, dialect func(tags string) kiln.Dialect)) {
	t.Run("generated", func(t *testing.T) { test(t, true, func(string) kiln.Dialect { return kiln.Dialect{} }) })
	t.Run("engine", func(t *testing.T) {
		test(t, false, func(tags string) kiln.Dialect { return kiln.Dialect{Tags: tags + ",unused"} })
	})
}

func inAllFormats(t *testing.T, test func(*testing.T, format)) {
	bothWays(t, func(t *testing.T, generated bool, dialect func(string) kiln.Dialect) {
		d := dialect("json")
		for _, f := range []format{
			formatOf("json", json.Options{Dialect: d}, json.For[entry], json.EncodeSeq[entry]),
			formatOf("json-workers", json.Options{Dialect: d, Workers: 3}, json.For[entry], json.EncodeSeq[entry]),
			formatOf("json-lines", json.Options{Dialect: d, LineDelimited: true}, json.For[entry], json.EncodeSeq[entry]),
			formatOf("msgpack", msgpack.Options{Dialect: d}, msgpack.For[entry], msgpack.EncodeSeq[entry]),
			formatOf("cbor", cbor.Options{Dialect: d}, cbor.For[entry], cbor.EncodeSeq[entry]),
			formatOf("cbor-indefinite", cbor.Options{Dialect: d, Indefinite: true}, cbor.For[entry], cbor.EncodeSeq[entry]),
			formatOf("binc", binc.Options{Dialect: d}, binc.For[entry], binc.EncodeSeq[entry]),
			formatOf("binc-symbols", binc.Options{Dialect: d, Symbols: true}, binc.For[entry], binc.EncodeSeq[entry]),
			formatOf("simple", simple.Options{Dialect: d}, simple.For[entry], simple.EncodeSeq[entry]),
			formatOf("xml", xml.Options{Dialect: dialect("xml")}, xml.For[entry], xml.EncodeSeq[entry]),
			formatOf("fixed", fixed.Options{Dialect: dialect("fixed")}, fixed.For[entry], fixed.EncodeSeq[entry]),
		} {
			t.Run(f.name, func(t *testing.T) {
				if f.Generated() != generated {
					t.Fatalf("Generated() = %t", f.Generated())
				}
				test(t, f)
			})
		}
	})
}

// write returns the stream that one Encoder makes of records, and where each ends.
func (f format) write(t *testing.T, records ...entry) (data []byte, ends []int) {
	t.Helper()
	var b bytes.Buffer
	e := f.newEncoder(&b)
	for _, record := range records {
		if err := e.Encode(record); err != nil {
			t.Fatal(err)
		}
		ends = append(ends, b.Len())
	}
	return b.Bytes(), ends
}

// array returns a document whose elements are records.
func (f format) array(t *testing.T, records ...entry) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := f.encodeSeq(&b, records...); err != nil {
		t.Fatal(err)
	}
	if f.name == "xml" {
		return []byte("<log>" + b.String() + "</log>")
	}
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}

// collect returns the records that come without an error, and the errors.
func collect(all entries) (good []entry, errs []error) {
	for record, err := range all {
		if err != nil {
			errs = append(errs, err)
		} else {
			good = append(good, record)
		}
	}
	return good, errs
}

func ownError(t *testing.T, err error) *kiln.Error {
	t.Helper()
	own, ok := errors.AsType[*kiln.Error](err)
	if !ok {
		t.Fatalf("%v is no *kiln.Error", err)
	}
	return own
}
