package kiln

import (
	"errors"

	"github.com/kiln/kiln/internal/kernel/bsonvalue"
)

// MarshalBSONValue serves version 2 of the MongoDB driver. An absent Opt is written
// as null, unless the field's bson tag has omitempty.
//
// A value gets the bytes that the driver gives it by default, whatever the registry and the options.
// T may be a boolean, a number, a string, bytes, a time.Time in whole milliseconds, a bson.ObjectID,
// a bson.DateTime, a type with BSON methods, or a slice or array of those. Any other value, such as a
// struct or a map, is an error: use a pointer in place of the Opt.
func (o Opt[T]) MarshalBSONValue() (typ byte, data []byte, err error) {
	value, ok := o.Get()
	if !ok {
		return bsonvalue.Null, nil, nil
	}
	return bsonvalue.Marshal(&value)
}

// UnmarshalBSONValue reads what [Opt.MarshalBSONValue] writes, and any number that T holds exactly.
func (o *Opt[T]) UnmarshalBSONValue(typ byte, data []byte) error {
	if bsonvalue.IsNull(typ) {
		*o = Null[T]()
		return nil
	}
	var value T
	err := bsonvalue.Unmarshal(typ, data, &value)
	if err == nil {
		*o = Some(value)
	}
	return err
}

// MarshalBSON always fails. It keeps version 1 of the MongoDB driver from writing an empty
// document: that version's methods for values cannot be declared without importing it.
func (Opt[T]) MarshalBSON() ([]byte, error) { return nil, errOptAsDocument }

// UnmarshalBSON always fails, for the same reason as [Opt.MarshalBSON].
func (*Opt[T]) UnmarshalBSON([]byte) error { return errOptAsDocument }

var errOptAsDocument = errors.New("kiln: in BSON an Opt must be a named field or an element, under go.mongodb.org/mongo-driver/v2; with version 1, use a pointer in its place")
