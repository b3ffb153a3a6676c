package fixed_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/test/fixture/layouts"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/internal/tool/randval"
)

// onEngine gives the same plans under a dialect that has no generated code.
func onEngine(o fixed.Options) fixed.Options {
	o.Dialect.Tags = "fixed,unused"
	return o
}

// bothWays runs a test on generated code and on the engine.
func bothWays(t *testing.T, o fixed.Options, test func(*testing.T, fixed.Options)) {
	t.Run("generated", func(t *testing.T) { test(t, o) })
	t.Run("engine", func(t *testing.T) { test(t, onEngine(o)) })
}

func random(t reflect.Type, seed uint64) any {
	pointer := reflect.New(t).Interface()
	randval.New(seed).Fill(pointer)
	return pointer
}

// dump tells apart nil and empty, and is equal for equal NaNs.
func dump(pointer any) string { return fmt.Sprintf("%#v", reflect.ValueOf(pointer).Elem()) }

var orders = []binary.ByteOrder{binary.BigEndian, binary.LittleEndian, binary.NativeEndian}

func TestGeneratedCodeIsInUse(t *testing.T) {
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
	if !fixed.For[layouts.Frame](fixed.Options{}).Generated() || fixed.For[layouts.Frame](onEngine(fixed.Options{})).Generated() {
		t.Error("the tests do not compare generated code with the engine")
	}
}

// randomPlainType makes a type that encoding/binary takes.
func randomPlainType(r *rand.Rand, depth int) reflect.Type {
	switch choice := r.IntN(8); {
	case depth > 0 && choice < 2:
		return reflect.ArrayOf(r.IntN(4), randomPlainType(r, depth-1))
	case depth > 0 && choice < 6:
		fields := make([]reflect.StructField, r.IntN(5))
		for i := range fields {
			fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: randomPlainType(r, depth-1)}
			if r.IntN(5) == 0 {
				fields[i].Name, fields[i].PkgPath = "_", "p"
			}
		}
		return reflect.StructOf(fields)
	case choice == 7:
		return layouts.Plain[r.IntN(len(layouts.Plain))]
	}
	scalars := reflect.TypeFor[layouts.Scalars]()
	return scalars.Field(r.IntN(scalars.NumField())).Type
}

func TestSameAsEncodingBinary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var types []reflect.Type
	for range 30 {
		types = append(types, layouts.Plain...)
	}
	for range rounds.Of(400) {
		typ := randomPlainType(r, 3)
		types = append(types, typ, reflect.SliceOf(typ))
	}
	bothWays(t, fixed.Options{}, func(t *testing.T, o fixed.Options) {
		for seed, typ := range types {
			o.Order = orders[seed%len(orders)]
			v := random(typ, uint64(seed))
			want, err := binary.Append(nil, o.Order, v)
			if err != nil {
				t.Fatal(err)
			}
			for _, argument := range []any{v, reflect.ValueOf(v).Elem().Interface()} {
				dirty := bytes.Repeat([]byte{0xee}, len(want)+1)
				got, err := o.Append(dirty[:1], argument)
				if size, _ := o.Size(argument); err != nil || !bytes.Equal(got[1:], want) || size != len(want) {
					t.Fatalf("%s\n got %x of size %d, %v\nwant %x", dump(v), got[1:], size, err, want)
				}
			}

			input := make([]byte, len(want)+2)
			for i := range input {
				input[i] = byte(r.Uint32())
			}
			ours := random(typ, uint64(seed))
			rest, err := o.UnmarshalFirst(input, ours)
			if _, stdErr := binary.Decode(input, o.Order, v); err != nil || stdErr != nil || len(rest) != 2 || dump(ours) != dump(v) {
				t.Fatalf("%x: %v, %v, %d left\n got %s\nwant %s", input, err, stdErr, len(rest), dump(ours), dump(v))
			}
		}
	})
}

func TestRoundTrip(t *testing.T) {
	for _, typ := range layouts.Tagged {
		written := 0
		for seed := range rounds.Of[uint64](80) {
			o := fixed.Options{Order: orders[seed%2]}
			v := random(typ, seed)
			data, err := o.Marshal(v)
			other, otherErr := onEngine(o).Marshal(v)
			if !bytes.Equal(data, other) || fmt.Sprint(err) != fmt.Sprint(otherErr) {
				t.Fatalf("%s\ngenerated %x, %v\n   engine %x, %v", dump(v), data, err, other, otherErr)
			}
			if err != nil {
				continue
			}
			written++
			back := reflect.New(typ).Interface()
			// %v is the same for nil and empty, which a length cannot tell apart.
			if err := o.Unmarshal(data, back); err != nil || fmt.Sprint(back) != fmt.Sprint(v) {
				t.Fatalf("%v\n got %s\nwant %s", err, dump(back), dump(v))
			}
			for cut := len(data) - 1; cut >= 0 && typ.Kind() != reflect.Slice; cut -= 1 + cut/8 {
				if err := checkDecoders(t, o, typ, data[:cut]); !errors.Is(err, io.ErrUnexpectedEOF) {
					t.Fatalf("%d bytes of %x: %v", cut, data, err)
				}
			}
			if len(data) > 0 {
				data[int(seed)%len(data)] ^= byte(1 << (seed % 8))
			}
			checkDecoders(t, o, typ, data)
		}
		if written < rounds.Of(80)/5 {
			t.Errorf("only %d values of %v could be written", written, typ)
		}
	}
}

// checkDecoders compares generated code, the engine and a stream on any input, and returns their error.
func checkDecoders(t *testing.T, o fixed.Options, typ reflect.Type, data []byte) error {
	t.Helper()
	before, generated, engine, streamed := random(typ, 7), random(typ, 7), random(typ, 7), random(typ, 7)
	rest, err := o.UnmarshalFirst(data, generated)
	engineRest, engineErr := onEngine(o).UnmarshalFirst(data, engine)
	if dump(generated) != dump(engine) || len(rest) != len(engineRest) || fmt.Sprint(err) != fmt.Sprint(engineErr) {
		t.Fatalf("%x\ngenerated %s, %v\n   engine %s, %v", data, dump(generated), err, dump(engine), engineErr)
	}
	if own, _ := errors.AsType[*kiln.Error](err); err != nil && own.Kind != kiln.KindTypeMismatch && (dump(generated) != dump(before) || len(rest) != len(data)) {
		t.Fatalf("%x: %v, but something was decoded", data, err)
	}
	in := bytes.NewReader(data)
	streamErr := o.NewDecoder(iotest.OneByteReader(in)).Decode(streamed)
	if (err == nil) != (streamErr == nil) || dump(streamed) != dump(generated) || err == nil && in.Len() != len(rest) {
		t.Fatalf("%x\nstream %s, %v\n slice %s, %v", data, dump(streamed), streamErr, dump(generated), err)
	}
	return err
}

func FuzzUnmarshal(f *testing.F) {
	types := slices.Concat(layouts.Plain, layouts.Tagged)
	for i, typ := range types {
		data, _ := fixed.Marshal(random(typ, 3))
		f.Add(uint8(i), false, data)
	}
	w := fuzzing.NewWatcher(f)
	f.Fuzz(func(t *testing.T, which uint8, little bool, data []byte) {
		typ, o := types[int(which)%len(types)], fixed.Options{Order: binary.BigEndian}
		if little {
			o.Order = binary.LittleEndian
		}
		w.Decode(t, data, typ, o.Unmarshal)
		w.Decode(t, data, typ, onEngine(o).Unmarshal)
		w.Decode(t, data, typ, func(data []byte, v any) error { return o.NewDecoder(bytes.NewReader(data)).Decode(v) })
		checkDecoders(t, o, typ, data)
		v, again := reflect.New(typ).Interface(), reflect.New(typ).Interface()
		_, err := o.UnmarshalFirst(data, v)
		if want := reflect.New(typ).Interface(); slices.Contains(layouts.Plain, typ) {
			if _, wantErr := binary.Decode(data, o.Order, want); (err == nil) != (wantErr == nil) || dump(v) != dump(want) {
				t.Fatalf("%x\n got %s, %v\nwant %s, %v", data, dump(v), err, dump(want), wantErr)
			}
		}
		fuzzing.Record(t, dump(v), err)
		if err != nil {
			return
		}
		clean, err := o.Marshal(v)
		if err := errors.Join(err, o.Unmarshal(clean, again)); err != nil || dump(again) != dump(v) {
			t.Fatalf("%s came back as %s, %v", dump(v), dump(again), err)
		}
	})
}
