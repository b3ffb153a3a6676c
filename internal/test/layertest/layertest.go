// Package layertest holds what the tests of easyjson's and go-codec's JSON share.
package layertest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"testing"

	"github.com/kiln/kiln/internal/tool/randval"
)

// A Way is one way to write and read a dialect: by generated code, or by the engine alone.
type Way struct {
	Name      string
	Marshal   func(v any) ([]byte, error)
	Unmarshal func(data []byte, pointer any) error
}

// An Encoding is a value with its JSON or, after "error: ", a pattern for its error.
type Encoding struct {
	Value any
	Want  string
}

// A Decoding is an input, a function that returns its destination, and what that must become.
type Decoding struct {
	Input string
	Into  func() any
	Want  any    // a pointer, or nil to leave the value unchecked
	Error string // a pattern
}

// Zero returns a new T, for Decoding.Into.
func Zero[T any]() any { return new(T) }

// CheckEncodings holds each way to exact expectations.
func CheckEncodings(t *testing.T, ways []Way, cases []Encoding) {
	t.Helper()
	for _, way := range ways {
		for n, c := range cases {
			output, err := way.Marshal(c.Value)
			if err != nil && !regexp.MustCompile("^"+c.Want).MatchString("error: "+err.Error()) || err == nil && string(output) != c.Want {
				t.Errorf("%s, case %d, %T:\n got %s, %v\nwant %s", way.Name, n, c.Value, output, err, c.Want)
			}
		}
	}
}

// CheckDecodings holds each way to exact expectations.
func CheckDecodings(t *testing.T, ways []Way, cases []Decoding) {
	t.Helper()
	for _, way := range ways {
		for _, c := range cases {
			got := c.Into()
			err := way.Unmarshal([]byte(c.Input), got)
			if (err != nil) != (c.Error != "") || err != nil && !regexp.MustCompile(c.Error).MatchString(err.Error()) {
				t.Errorf("%s, %s into %T: error %v, want %q", way.Name, c.Input, got, err, c.Error)
			}
			if c.Want != nil && !reflect.DeepEqual(got, c.Want) {
				t.Errorf("%s, %s:\n got %#v\nwant %#v", way.Name, c.Input, got, c.Want)
			}
		}
	}
}

// CheckAgreement has two ways write random values, and read that output, whole and
// changed, into zero and filled destinations. canonical, if set, makes equal what differs only in the order of maps.
func CheckAgreement(t *testing.T, a, b Way, types, dynamic []reflect.Type, rounds int, canonical func([]byte) []byte) {
	for _, typ := range types {
		for seed := range uint64(rounds) {
			value := func(seed uint64) any {
				filler, pointer := randval.New(seed), reflect.New(typ).Interface()
				filler.Dynamic = dynamic
				filler.Fill(pointer)
				return pointer
			}
			output, errA := a.Marshal(value(seed))
			other, errB := b.Marshal(value(seed))
			same := bytes.Equal(output, other) && fmt.Sprint(errA) == fmt.Sprint(errB)
			if !same && (canonical == nil || !bytes.Equal(canonical(output), canonical(other))) {
				t.Errorf("%v, seed %d:\n%s: %s, %v\n%s: %s, %v", typ, seed, a.Name, output, errA, b.Name, other, errB)
				break
			}
			x, y := reflect.New(typ).Interface(), reflect.New(typ).Interface()
			if seed%2 == 1 {
				x, y = value(seed+1), value(seed+1)
			}
			input := changed(output, rand.New(rand.NewPCG(seed, 0)))
			if errA, errB = a.Unmarshal(input, x), b.Unmarshal(input, y); !reflect.DeepEqual(x, y) || fmt.Sprint(errA) != fmt.Sprint(errB) {
				t.Errorf("%v, seed %d, %s:\n%s: %+v, %v\n%s: %+v, %v", typ, seed, input, a.Name, x, errA, b.Name, y, errB)
				break
			}
		}
	}
}

var (
	smallValue   = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?|[-\d][-+.\de]*|true|false|null|\{[^{}\[\]"]*\}|\[[^{}\[\]]*\]`)
	replacements = []string{"null", "null", "null", `"7"`, "1.0", "true", `""`, "{}", "[]", "[1,null]", `{"X":1}`, "{1:2}", "-1", "]"}
)

// changed replaces none, a few or many of the values in text.
func changed(text []byte, r *rand.Rand) []byte {
	odds := []int{1 << 30, 30, 5}[r.IntN(3)]
	return smallValue.ReplaceAllFunc(text, func(old []byte) []byte {
		if old[len(old)-1] == ':' || r.IntN(odds) > 0 {
			return old
		}
		return []byte(replacements[r.IntN(len(replacements))])
	})
}
