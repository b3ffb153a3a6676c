package kiln

import (
	"bytes"
	"encoding/json"

	"github.com/kiln/kiln/internal/model/optional"
)

// An Opt is absent, null or a value, without a pointer or an allocation. The zero Opt is absent.
//
// As a struct field, an absent Opt is left out. Where it cannot be, as in a
// slice, it is written as null. Under encoding/json it needs the omitzero option to be left out.
//
// Its other methods serve database/sql, the MongoDB driver and the YAML libraries. Go promotes
// them, so outside Kiln a struct that embeds an Opt is taken for that Opt alone, and its
// other fields are passed over. Give the field a name there.
type Opt[T any] optional.Box[T]

// Some returns an Opt that holds v.
func Some[T any](v T) Opt[T] {
	var o Opt[T]
	value, state := o.parts()
	*value, *state = v, optional.Present
	return o
}

// Null returns an Opt that is null.
func Null[T any]() Opt[T] {
	var o Opt[T]
	_, state := o.parts()
	*state = optional.Null
	return o
}

// Get returns the value, and whether there is one.
func (o Opt[T]) Get() (T, bool) {
	value, state := o.parts()
	return *value, *state == optional.Present
}

// IsNull reports whether o is null.
func (o Opt[T]) IsNull() bool {
	_, state := o.parts()
	return *state == optional.Null
}

// IsZero reports whether o is absent.
func (o Opt[T]) IsZero() bool {
	_, state := o.parts()
	return *state == optional.Absent
}

// MarshalJSON serves encoding/json. Kiln's own packages do not call it.
func (o Opt[T]) MarshalJSON() ([]byte, error) {
	value, ok := o.Get()
	if !ok {
		return []byte("null"), nil
	}
	// HTML is left for the calling library to escape, as its settings say.
	var output bytes.Buffer
	encoder := json.NewEncoder(&output)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(&value)
	return bytes.TrimSuffix(output.Bytes(), []byte("\n")), err
}

// UnmarshalJSON serves encoding/json. Kiln's own packages do not call it.
func (o *Opt[T]) UnmarshalJSON(data []byte) error {
	if string(bytes.TrimSpace(data)) == "null" {
		*o = Null[T]()
		return nil
	}
	value, state := o.parts()
	*state = optional.Present
	return json.Unmarshal(data, value)
}

func (o *Opt[T]) parts() (*T, *optional.State) { return optional.Parts((*optional.Box[T])(o)) }

func (o *Opt[T]) untypedParts() (any, *optional.State) { return o.parts() }

type anyOpt interface{ untypedParts() (any, *optional.State) }

func init() {
	optional.Open = func(pointer any) (any, *optional.State) { return pointer.(anyOpt).untypedParts() }
}
