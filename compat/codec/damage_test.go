package codec_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/kiln/kiln/compat/codec"
	"github.com/kiln/kiln/internal/test/fixture/selfer"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/internal/tool/randval"
)

// pairs has handles that use generated code, each beside one that keeps to the engine, and reads all but times alike.
func pairs() (generated, engine []codec.Handle) {
	variants := func(basic codec.BasicHandle) []codec.Handle {
		extended := []codec.Handle{&codec.MsgpackHandle{BasicHandle: basic, WriteExt: true}, &codec.CborHandle{BasicHandle: basic, IndefiniteLength: true}, &codec.BincHandle{BasicHandle: basic, AsSymbols: 1}}
		for _, h := range extended {
			h.(extensible).SetExt(reflect.TypeFor[selfer.Point](), 9, codec.SelfExt)
		}
		return append(handles(basic), extended...)
	}
	return variants(codec.BasicHandle{}), variants(codec.BasicHandle{TimeNotBuiltin: true})
}

var damagedTypes = append(
	slices.DeleteFunc(slices.Clone(selfer.Types), func(t reflect.Type) bool { return t.Name() == "Times" || t.Name() == "Omitted" }),
	reflect.TypeFor[any](), reflect.TypeFor[[]codec.RawExt](), reflect.TypeFor[map[any]codec.Raw](),
)

// readAlike reads any input by generated code and by the engine, from memory and from a stream.
func readAlike(t *testing.T, generated, engine codec.Handle, typ reflect.Type, data []byte) {
	var results [3]string
	for n, d := range []*codec.Decoder{
		codec.NewDecoderBytes(data, generated), codec.NewDecoderBytes(data, engine), codec.NewDecoder(io.MultiReader(bytes.NewReader(data)), generated),
	} {
		v := reflect.New(typ).Interface()
		err := d.Decode(v)
		if _, crashed := errors.AsType[runtime.Error](err); crashed {
			t.Fatalf("%s %x into %v: %v", generated.Name(), data, typ, err)
		} else if err != nil {
			results[n] = err.Error()
			continue
		}
		again, _ := encode(engine, v)
		slices.Sort(again)
		if generated.Name() == "binc" { // maps come in any order, and with that the ids of symbols
			again = fmt.Append(nil, len(again))
		}
		results[n] = fmt.Sprintf("ok after %d bytes: %q", d.NumBytesRead(), again)
	}
	// A stream may end, or pass its limit, before a flaw is looked at.
	failed := func(result string) bool { return result[:2] != "ok" }
	if results[0] != results[1] || results[0] != results[2] && !(failed(results[0]) && failed(results[2])) {
		t.Fatalf("%s %x into %v:\n generated: %s\n engine: %s\n stream: %s", generated.Name(), data, typ, results[0], results[1], results[2])
	}
}

func TestDamagedInput(t *testing.T) {
	generated, engine := pairs()
	random := rand.New(rand.NewPCG(1, 2))
	for n := range generated {
		for _, typ := range damagedTypes {
			v := reflect.New(typ).Interface()
			randval.New(random.Uint64()).Fill(v)
			data, err := encode(generated[n], v)
			if err != nil { // such as for a MapBySlice of odd length
				continue
			}
			readAlike(t, generated[n], engine[n], typ, data)
			for range rounds.Of(30) {
				damaged := bytes.Clone(data)
				damaged[random.IntN(len(data))] = byte(random.Uint32())
				readAlike(t, generated[n], engine[n], typ, damaged)
				readAlike(t, generated[n], engine[n], damagedTypes[random.IntN(len(damagedTypes))], damaged)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	generated, engine := pairs()
	for n, h := range engine {
		data, _ := encode(h, selfer.Filled{Slice: []selfer.Point{{X: 1}}, Any: map[any]any{1: second}})
		f.Add(data, uint8(n), uint8(slices.Index(damagedTypes, reflect.TypeFor[selfer.Filled]())))
		for i, typ := range damagedTypes {
			v := reflect.New(typ).Interface()
			randval.New(uint64(n)).Fill(v)
			if data, err := encode(h, v); err == nil {
				f.Add(data, uint8(n), uint8(i))
			}
		}
	}
	w := fuzzing.NewWatcher(f)
	f.Fuzz(func(t *testing.T, data []byte, handle, which uint8) {
		n, typ := int(handle)%len(engine), damagedTypes[int(which)%len(damagedTypes)]
		for _, h := range []codec.Handle{generated[n], engine[n]} {
			w.Decode(t, data, typ, func(data []byte, v any) error { return codec.NewDecoderBytes(data, h).Decode(v) })
		}
		readAlike(t, generated[n], engine[n], typ, data)
	})
}
