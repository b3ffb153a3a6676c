package interop

import (
	"errors"
	"reflect"
	"testing"

	fxamacker "github.com/fxamacker/cbor/v2"
	vmihailenco "github.com/vmihailenco/msgpack/v5"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/fixture/tagged"
	"github.com/kiln/kiln/msgpack"
)

// carry has one library write v, and returns what another reads.
func carry(t *testing.T, v any, marshal func(any) ([]byte, error), unmarshal func([]byte, any) error) (any, error) {
	t.Helper()
	data, err := marshal(v)
	if err != nil {
		t.Fatalf("writing %T: %v", v, err)
	}
	got := reflect.New(reflect.TypeOf(v))
	err = unmarshal(data, got.Interface())
	return got.Elem().Interface(), err
}

func requireCarried(t *testing.T, v any, marshal func(any) ([]byte, error), unmarshal func([]byte, any) error) {
	t.Helper()
	if got, err := carry(t, v, marshal, unmarshal); err != nil || got != v {
		t.Errorf("%#v arrives as %#v, %v", v, got, err)
	}
}

func TestTagOptionsMeanWhatTheyDoToTheirLibraries(t *testing.T) {
	base := tagged.Base{ID: 7}
	for _, v := range []any{
		tagged.Derived{Base: base, Name: "a"}, tagged.Inlined{Base: base}, tagged.Nested{Base: base},
		tagged.Spelt{Renamed: 1, Unnamed: 2, Quoted: 3, Spaced: 4}, tagged.Tuple{A: 1, B: 2},
	} {
		requireCarried(t, v, vmihailenco.Marshal, msgpack.Unmarshal)
		requireCarried(t, v, msgpack.Marshal, vmihailenco.Unmarshal)
	}
	requireCarried(t, tagged.Named{Base: base}, msgpack.Marshal, vmihailenco.Unmarshal)

	open, err := fxamacker.EncOptions{ToIndefArrayStructTag: fxamacker.ToIndefArrayStructTagAllowed}.EncMode()
	if err != nil {
		t.Fatal(err)
	}
	requireCarried(t, tagged.OpenTuple{A: 1, B: 2}, open.Marshal, cbor.Unmarshal)
	requireCarried(t, tagged.OpenTuple{A: 1, B: 2}, cbor.Marshal, fxamacker.Unmarshal)
}

func TestWhatVmihailencoWritesUnderOtherKeysIsRefused(t *testing.T) {
	base := tagged.Base{ID: 7}
	for _, v := range []any{
		tagged.User{ID: 1, Name: "a"}, tagged.NotInlined{Base: base}, tagged.Named{Base: base}, tagged.GappedTuple{A: 1, Secret: 2, B: 3},
		tagged.Both{Base: base, Other: tagged.Other{ID: 8}},
	} {
		got, err := carry(t, v, vmihailenco.Marshal, msgpack.Unmarshal)
		if _, ok := errors.AsType[*kiln.Error](err); !ok {
			t.Errorf("%#v arrives as %#v, %v", v, got, err)
		}
	}
	// The dialect that the error names reads those that differ by their json tags.
	ownTags := msgpack.Options{Dialect: kiln.Dialect{Tags: "msgpack,msg"}}
	for _, v := range []any{tagged.User{ID: 1, Name: "a"}, tagged.GappedTuple{A: 1, Secret: 2, B: 3}} {
		requireCarried(t, v, vmihailenco.Marshal, ownTags.Unmarshal)
		requireCarried(t, v, ownTags.Marshal, vmihailenco.Unmarshal)
	}
}
