// Package expect holds the assertions of the programs in the test scripts. Each panics if it fails.
package expect

import (
	stdjson "encoding/json"
	"fmt"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/json"
)

// Generated asserts that generated code encodes v as want, and reads that back, as encoding/json does.
func Generated[T any](v T, want string) {
	InDialect(kiln.Dialect{}, v, want)
	standard, err := stdjson.Marshal(&v)
	equal("encoding/json", v, standard, err, want)
}

// InDialect asserts that generated code for a dialect encodes v as want, and reads that back.
func InDialect[T any](dialect kiln.Dialect, v T, want string) {
	codec := json.For[T](json.Options{Dialect: dialect})
	if !codec.Generated() {
		panic(fmt.Sprintf("%T is not generated; Verify says: %v", v, kiln.Verify()))
	}
	roundTrip(codec, v, want)
}

// Engine asserts that T has no generated code in use, and that v still encodes as want.
func Engine[T any](v T, want string) {
	codec := json.For[T](json.Options{})
	if codec.Generated() {
		panic(fmt.Sprintf("%T is generated", v))
	}
	roundTrip(codec, v, want)
}

// Current asserts that no linked output is stale.
func Current() {
	if err := kiln.Verify(); err != nil {
		panic(err)
	}
}

func roundTrip[T any](codec *json.Codec[T], v T, want string) {
	got, err := codec.Marshal(&v)
	equal("Marshal", v, got, err, want)

	var back T
	if err := codec.Unmarshal(got, &back); err != nil {
		panic(fmt.Sprintf("Unmarshal of %T: %v", v, err))
	}
	got, err = codec.Marshal(&back)
	equal("Marshal after Unmarshal", v, got, err, want)
}

func equal(what string, v any, got []byte, err error, want string) {
	if err != nil || string(got) != want {
		panic(fmt.Sprintf("%s of %T gave %s, %v; want %s", what, v, got, err, want))
	}
}
