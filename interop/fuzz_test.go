package interop

import (
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	fxamacker "github.com/fxamacker/cbor/v2"
	"github.com/tinylib/msgp/msgp"
	"github.com/ugorji/go/codec"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

// A reference is the library that speaks for a format.
type reference struct {
	pairing
	// wellFormed is its verdict on an input alone, where it can give one.
	wellFormed func(data []byte) bool
}

func references(tb testing.TB) []reference {
	decoder, err := fxamacker.DecOptions{MaxNestedLevels: 1024}.DecMode()
	if err != nil {
		tb.Fatal(err)
	}
	encoder, err := fxamacker.EncOptions{Time: fxamacker.TimeRFC3339Nano, TimeTag: fxamacker.EncTagRequired}.EncMode()
	if err != nil {
		tb.Fatal(err)
	}
	msgpackHandle, bincHandle, simpleHandle := &codec.MsgpackHandle{WriteExt: true}, &codec.BincHandle{}, &codec.SimpleHandle{}
	// Or go-codec would decode the value of a repeated key into the type of the earlier one.
	msgpackHandle.MapValueReset, bincHandle.MapValueReset, simpleHandle.MapValueReset = true, true, true
	return []reference{
		{
			pairing{name: "msgpack", kiln: msgpack.Options{}, peer: goCodec{msgpackHandle}, peerWrites: goCodecWrites},
			func(data []byte) bool {
				rest, err := msgp.Skip(data)
				return err == nil && len(rest) == 0
			},
		},
		{
			pairing{name: "cbor", kiln: cbor.Options{}, peer: fxamackerCBOR{encoder, decoder}, peerWrites: goCodecWrites},
			func(data []byte) bool { return decoder.Wellformed(data) == nil },
		},
		{pairing: pairing{name: "binc", kiln: binc.Options{}, peer: goCodec{bincHandle}, detail: detail{zones: true}, peerWrites: goCodecWritesBinc}},
		{pairing: pairing{name: "simple", kiln: simple.Options{}, peer: goCodec{simpleHandle}, detail: detail{zones: true}, peerWrites: goCodecWrites}},
	}
}

// FuzzAgainstReference gives any input to Kiln and to the format's reference
// library. Whatever Kiln makes of it as a typed value must then pass between the two unchanged.
func FuzzAgainstReference(f *testing.F) {
	all, chosen := references(f), familiesExcept("Sized")
	var types []reflect.Type
	for n, family := range chosen {
		values := family.values()
		types = append(types, reflect.TypeOf(values[0]).Elem())
		for which, r := range all {
			for _, v := range values[len(values)-2:] {
				if data, err := r.kiln.Marshal(v); err == nil {
					f.Add(data, uint8(which), uint8(n))
				}
			}
		}
	}
	f.Add([]byte("\xc2\x43\x8c\x95\xc7"), uint8(1), uint8(0))     // a bignum that fits an int64
	f.Add([]byte("\xc1\xfa\xb9\x1e\x8a\x84"), uint8(1), uint8(0)) // a time between two nanoseconds
	f.Fuzz(func(t *testing.T, data []byte, which, kind uint8) {
		r, typ := all[int(which)%len(all)], types[int(kind)%len(types)]
		r.compareUntyped(t, data)
		v := reflect.New(typ).Interface()
		err := r.kiln.Unmarshal(data, v)
		fuzzing.Record(t, err)
		if kindOf(err) != kiln.KindSyntax && isCommon(v) {
			fuzzing.Record(t, r.detail.describe(v))
			r.exchange(t, adjusted([]any{v}, append([]adjustment{dropUnencoded}, r.peerWrites...)...)[0])
		}
	})
}

func kindOf(err error) kiln.Kind {
	if own, ok := errors.AsType[*kiln.Error](err); ok {
		return own.Kind
	}
	return 0
}

// compareUntyped shows the reference no length that Kiln has not checked, since go-codec would allocate for it.
func (r reference) compareUntyped(t *testing.T, data []byte) {
	var got, want any
	err := r.kiln.Unmarshal(data, &got)
	if kindOf(err) == kiln.KindLimit {
		return
	}
	if r.wellFormed != nil && r.wellFormed(data) == (kindOf(err) == kiln.KindSyntax) && !isAboutContent(err) {
		t.Fatalf("%s: %x: the reference finds it well formed: %t, and Kiln says %v", r.name, data, r.wellFormed(data), err)
	}
	if err != nil || !isCommon(&got) {
		return
	}
	if err := r.peer.Unmarshal(data, &want); err != nil {
		t.Fatalf("%s: %x is %s, but the reference says %v", r.name, data, r.detail.describe(got), err)
	}
	if r.name == "cbor" {
		adjusted([]any{&want}, roundedAsIn(&got))
	}
	requireSame(t, fmt.Sprintf("%s: %x", r.name, data), r.detail.describe(got), r.detail.describe(want))
}

// roundedAsIn moves a time by a nanosecond to one that pointer leads to: Kiln rounds a float of seconds, and fxamacker cuts it off.
func roundedAsIn(pointer any) adjustment {
	rounded := map[time.Time]bool{}
	adjusted([]any{pointer}, func(v reflect.Value) {
		if v.Type() == reflect.TypeFor[time.Time]() {
			rounded[v.Interface().(time.Time).UTC()] = true
		}
	})
	return func(v reflect.Value) {
		if v.Type() != reflect.TypeFor[time.Time]() {
			return
		}
		for _, step := range []time.Duration{0, -1, 1} {
			if moved := v.Interface().(time.Time).Add(step); rounded[moved.UTC()] {
				v.Set(reflect.ValueOf(moved))
				return
			}
		}
	}
}

// isAboutContent reports whether Kiln finds an input invalid, in RFC 8949's terms, although it is well formed.
func isAboutContent(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "not valid UTF-8") || strings.Contains(err.Error(), "holds the wrong kind of value"))
}

// isCommon reports whether a value holds only what both libraries have a Go value for.
func isCommon(pointer any) bool {
	common := true
	adjusted([]any{pointer}, func(v reflect.Value) {
		switch held := v.Interface().(type) {
		case time.Time:
			_, offset := held.Zone()
			common = common && held.Year() >= 0 && held.Year() <= 9999 && offset%60 == 0
		case string:
			common = common && utf8.ValidString(held)
		case *big.Int:
			common = false
		default:
			if v.Kind() == reflect.Interface && !v.IsNil() && v.Elem().Type().PkgPath() != "" {
				common = false // an extension, a tag, or bytes as a key
			}
		}
	})
	return common
}

func (r reference) exchange(t *testing.T, v any) {
	want, theirs := r.detail.describe(v), mustMarshal(t, r.peer, v)
	for _, route := range routes {
		ours := on(route, r.kiln)
		requireSame(t, r.name+": Kiln reading, "+route.name, r.detail.describe(mustUnmarshal(t, ours, theirs, newLike(v))), want)
		requireSame(t, r.name+": Kiln writing, "+route.name, r.detail.describe(mustUnmarshal(t, r.peer, mustMarshal(t, ours, v), newLike(v))), want)
	}
}
