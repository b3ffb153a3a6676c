package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
	"github.com/kiln/kiln/json"
)

// repeatsKey reads the next value of a well-formed input, and reports whether an object in it has a key twice.
func repeatsKey(d *stdjson.Decoder) (repeats bool) {
	opening, _ := d.Token()
	if _, isContainer := opening.(stdjson.Delim); !isContainer {
		return false
	}
	seen := map[stdjson.Token]bool{}
	for d.More() {
		if opening == stdjson.Delim('{') {
			key, _ := d.Token()
			repeats, seen[key] = repeats || seen[key], true
		}
		repeats = repeatsKey(d) || repeats
	}
	_, _ = d.Token()
	return repeats
}

func kindOf(err error) kiln.Kind {
	if own, ok := errors.AsType[*kiln.Error](err); ok {
		return own.Kind
	}
	return 0
}

// Repeats are looked for during decoding, by whatever reads each object. None may get past.
func TestEveryRepeatedKeyIsRejected(t *testing.T) {
	needStandard(t)
	forSeeds(t, slices.Concat(allTypes, features.Types), 60, func(t *testing.T, typ reflect.Type, seed uint64) {
		m := newMutator(seed)
		root := m.document(json.Options{}, typ)
		for range m.IntN(3) {
			m.change(choose(m, root.all(nil)...))
		}
		objects := slices.DeleteFunc(root.all(nil), func(n *node) bool { return n.text != "{" || len(n.children) == 0 })
		if len(objects) > 0 {
			object := choose(m, objects...)
			object.children = slices.Insert(object.children, m.IntN(len(object.children)+1), choose(m, object.children...))
		}
		input := append(m.layOut(root), strings.Repeat(" ", choose(m, 0, 2000))...)

		tokens := stdjson.NewDecoder(bytes.NewReader(input))
		tokens.UseNumber()
		if !stdjson.Valid(input) || !repeatsKey(tokens) {
			return
		}
		got, err := checkDecode(t, json.Options{RejectDuplicateKeys: true}, input, zeroOf(typ))
		if kindOf(err) != kiln.KindDuplicateKey || got != dump(zeroOf(typ)()) {
			t.Errorf("%s: got %v and %.200s", brief(input), err, got)
		}
	})
}

// The fields that have been seen are bits, in words of 64.
func TestRepeatedKeysOfAWideStruct(t *testing.T) {
	const width = 150
	var fields []reflect.StructField
	var members []string
	for n := range width {
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", n), Type: reflect.TypeFor[int]()})
		members = append(members, fmt.Sprintf(`"F%d":1`, n))
	}
	typ, o := reflect.StructOf(fields), json.Options{RejectDuplicateKeys: true}
	edges := []int{0, 1, 62, 63, 64, 65, 127, 128, width - 1}
	for _, from := range edges {
		for _, again := range edges {
			for _, spelling := range []string{members[again], strings.ToLower(members[again])} {
				input := "{" + strings.Join(members[from:], ",") + "," + spelling + "}"
				if err := o.Unmarshal([]byte(input), reflect.New(typ).Interface()); (kindOf(err) == kiln.KindDuplicateKey) != (again >= from) {
					t.Errorf("%s after the members from %d on: %v", spelling, from, err)
				}
			}
		}
	}
}
