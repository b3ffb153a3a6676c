package kiln

import (
	"database/sql"
	"database/sql/driver"
)

// Scan serves database/sql. NULL makes o null, and anything else is converted as by [sql.Null],
// with T's own Scan method if it has one. After an error o is absent.
func (o *Opt[T]) Scan(src any) error {
	var scanned sql.Null[T]
	err := scanned.Scan(src)
	switch {
	case err != nil:
		*o = Opt[T]{}
	case scanned.Valid:
		*o = Some(scanned.V)
	default:
		*o = Null[T]()
	}
	return err
}

// Value serves database/sql. It gives NULL if o is absent or null. A value is converted as
// by [sql.Null], with T's own Value method if it has one. To read an Opt, use [Opt.Get].
func (o Opt[T]) Value() (driver.Value, error) {
	value, ok := o.Get()
	if !ok {
		return nil, nil
	}
	// The converter follows the pointer, which also brings a pointer receiver's method within its reach.
	return driver.DefaultParameterConverter.ConvertValue(&value)
}
