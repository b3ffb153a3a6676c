package json

import (
	"bytes"
	"database/sql/driver"
	"fmt"

	"github.com/kiln/kiln"
)

// A Column stores a value as JSON in one column of a database, through database/sql:
//
//	_, err := db.Exec("INSERT INTO users (settings) VALUES (?)", json.Column[Settings]{V: settings})
//
//	var column json.Column[Settings]
//	err = db.QueryRow("SELECT settings FROM users").Scan(&column)
//
// NULL stands for JSON's null, both ways. So a nil pointer, slice or map is stored as NULL, and NULL
// reads as a zero V. To tell it from a zero struct, use Column[*T] or kiln.Opt[Column[T]].
//
// As a field, a Column is written as V alone by this package, encoding/json, MessagePack,
// CBOR, Binc and Simple. In JSON, V gets the default options and not those of the call.
// CSV and XML treat a Column as any other struct.
type Column[T any] struct {
	V T
}

// Value returns the JSON as a string, since databases take bytes for binary data.
func (c Column[T]) Value() (driver.Value, error) {
	text, err := Marshal(&c.V)
	if err != nil || string(text) == "null" {
		return nil, err
	}
	return string(text), nil
}

// Scan replaces V with the value that src holds, and keeps no part of src. After an error V is zero.
func (c *Column[T]) Scan(src any) error {
	*c = Column[T]{}
	text, err := columnText(src)
	if err != nil {
		return err
	}
	var value T
	if err := Unmarshal(text, &value); err != nil {
		return err
	}
	c.V = value
	return nil
}

// columnText returns a copy, since a driver reuses its buffer and a nocopy field points into the input.
func columnText(src any) ([]byte, error) {
	switch src := src.(type) {
	case []byte:
		return bytes.Clone(src), nil
	case string:
		return []byte(src), nil
	case nil, int64, float64: // SQLite turns the text of a number into a number, in a column declared as JSON
		return Marshal(src)
	}
	return nil, &kiln.Error{Kind: kiln.KindTypeMismatch, Err: fmt.Errorf("json: a Column cannot scan a %T; select a column of JSON or text", src)}
}

// MarshalJSON writes V. HTML is left for the caller to escape, as its options say.
func (c Column[T]) MarshalJSON() ([]byte, error) { return Options{NoEscapeHTML: true}.Marshal(&c.V) }

// UnmarshalJSON reads V, and keeps no part of data.
func (c *Column[T]) UnmarshalJSON(data []byte) error { return Unmarshal(bytes.Clone(data), &c.V) }

// MarshalKiln writes V in the binary formats.
func (c Column[T]) MarshalKiln(w *kiln.Writer) error {
	w.Value(&c.V)
	return nil
}

// UnmarshalKiln reads V in the binary formats.
func (c *Column[T]) UnmarshalKiln(r *kiln.Reader) error {
	r.Value(&c.V)
	return nil
}
