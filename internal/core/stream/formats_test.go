package stream_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

// A format is one of the five, with options.
type format struct {
	name     string
	limits   kiln.Limits
	inPieces bool
}

func inAllFormats(t *testing.T, test func(*testing.T, format)) {
	for _, name := range []string{"json", "json-workers", "msgpack", "cbor", "cbor-indefinite", "binc", "binc-symbols", "simple"} {
		t.Run(name, func(t *testing.T) { test(t, format{name: name}) })
	}
}

func (f format) is(family string) bool { return strings.HasPrefix(f.name, family) }

type options interface {
	Marshal(any) ([]byte, error)
	Unmarshal([]byte, any) error
}

func (f format) options() options {
	switch {
	case f.name == "json-workers":
		return json.Options{Limits: f.limits, WriteInPieces: f.inPieces, Workers: 3}
	case f.is("json"):
		return json.Options{Limits: f.limits, WriteInPieces: f.inPieces}
	case f.is("msgpack"):
		return msgpack.Options{Limits: f.limits, WriteInPieces: f.inPieces}
	case f.is("cbor"):
		return cbor.Options{Limits: f.limits, WriteInPieces: f.inPieces, Indefinite: f.name != "cbor"}
	case f.is("binc"):
		return binc.Options{Limits: f.limits, WriteInPieces: f.inPieces, Symbols: f.name != "binc"}
	}
	return simple.Options{Limits: f.limits, WriteInPieces: f.inPieces}
}

// An api is a format's stream functions for one type.
type api[T any] struct {
	codec[T]
	// encoder returns Encode and EncodeSeq of one Encoder.
	encoder func(io.Writer) (func(any) error, func(iter.Seq[T]) error)
	decoder func(io.Reader) func(any) error
}

type codec[T any] interface {
	Values(io.Reader) iter.Seq2[T, error]
	Elements(io.Reader, ...string) iter.Seq2[T, error]
}

func apiOf[T any](f format) api[T] {
	switch o := f.options().(type) {
	case json.Options:
		return newAPI(json.For[T](o), o.NewEncoder, o.NewDecoder, json.EncodeSeq[T])
	case msgpack.Options:
		return newAPI(msgpack.For[T](o), o.NewEncoder, o.NewDecoder, msgpack.EncodeSeq[T])
	case cbor.Options:
		return newAPI(cbor.For[T](o), o.NewEncoder, o.NewDecoder, cbor.EncodeSeq[T])
	case binc.Options:
		return newAPI(binc.For[T](o), o.NewEncoder, o.NewDecoder, binc.EncodeSeq[T])
	}
	o := f.options().(simple.Options)
	return newAPI(simple.For[T](o), o.NewEncoder, o.NewDecoder, simple.EncodeSeq[T])
}

func newAPI[T any, E interface{ Encode(any) error }, D interface{ Decode(any) error }](
	c codec[T], newEncoder func(io.Writer) E, newDecoder func(io.Reader) D, encodeSeq func(E, iter.Seq[T]) error,
) api[T] {
	return api[T]{
		codec: c,
		encoder: func(w io.Writer) (func(any) error, func(iter.Seq[T]) error) {
			e := newEncoder(w)
			return e.Encode, func(items iter.Seq[T]) error { return encodeSeq(e, items) }
		},
		decoder: func(r io.Reader) func(any) error { return newDecoder(r).Decode },
	}
}

// stream returns values as one Encoder writes them under the default limits.
func (f format) stream(t *testing.T, values ...any) []byte {
	t.Helper()
	var b bytes.Buffer
	encode, _ := apiOf[any](format{name: f.name}).encoder(&b)
	for _, v := range values {
		if err := encode(v); err != nil {
			t.Fatal(err)
		}
	}
	return bytes.Clone(b.Bytes())
}

type order struct {
	ID   int      `json:"id"`
	Note string   `json:"note" kiln:",nocopy"`
	Tags []string `json:"tags,omitempty"`
}

type object = map[string]any

func randomOrders(seed uint64, count int) []order {
	random := rand.New(rand.NewPCG(seed, 0))
	parts := []string{`"`, `\`, `\\`, "}", "]", "{", "é", "世界", "\n", "plain text "}
	orders := make([]order, count)
	for n := range orders {
		o := &orders[n]
		o.ID = random.IntN(1 << 20)
		for range random.IntN(1 << random.IntN(7)) {
			o.Note += parts[random.IntN(len(parts))]
		}
		for range random.IntN(3) {
			o.Tags = append(o.Tags, parts[random.IntN(len(parts))])
		}
	}
	return orders
}

func anys[T any](list []T) (values []any) {
	for _, v := range list {
		values = append(values, v)
	}
	return values
}

var errBroken = errors.New("broken pipe")

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// inReadsOf returns a reader whose reads give from one to most bytes.
func inReadsOf(most int, data []byte) io.Reader {
	r, random := bytes.NewReader(data), rand.New(rand.NewPCG(uint64(most), uint64(len(data))))
	return readerFunc(func(p []byte) (int, error) { return r.Read(p[:min(len(p), 1+random.IntN(most))]) })
}

// collect returns all that is yielded. errs has an entry for each value.
func collect[T any](records iter.Seq2[T, error]) (values []T, errs []error) {
	for v, err := range records {
		values, errs = append(values, v), append(errs, err)
	}
	return values, errs
}

// transcript spells all that is yielded, but for the hints in syntax errors, which depend on what has been read.
func transcript[T any](records iter.Seq2[T, error]) string {
	var b strings.Builder
	for v, err := range records {
		if own, ok := errors.AsType[*kiln.Error](err); ok && own.Kind == kiln.KindSyntax {
			placed := *own
			placed.Err, err = nil, &placed
		}
		fmt.Fprintln(&b, v, err)
	}
	return b.String()
}

func expectRecords[T any](t *testing.T, records iter.Seq2[T, error], want []T) {
	t.Helper()
	got, errs := collect(records)
	if err := errors.Join(errs...); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %d records, %.20v, and %v; want %d", len(got), got[:min(len(got), 3)], err, len(want))
	}
}

// lastError expects count records without an error, and then only one with.
func lastError[T any](t *testing.T, records iter.Seq2[T, error], count int) error {
	t.Helper()
	_, errs := collect(records)
	if len(errs) != count+1 || errors.Join(errs[:count]...) != nil || errs[count] == nil {
		t.Fatalf("got %v, want an error after %d records", errs, count)
	}
	return errs[count]
}

func expectError(t *testing.T, err error, kind kiln.Kind, record int64, path, words string) *kiln.Error {
	t.Helper()
	own, ok := errors.AsType[*kiln.Error](err)
	if !ok || own.Kind != kind || own.Record != record || own.Path != path || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want %v in record %d at %q with %q", err, kind, record, path, words)
	}
	return own
}
