package wire

import (
	"encoding/json"
	"errors"
)

// This file serves the types that have no form but their JSON.

func (e *Encoder) convertJSON(i int, pointer any) (end int, err error) {
	_ = pointer.(json.Marshaler)
	return i, errors.ErrUnsupported
}

func (d *Decoder) convertJSON(i int, pointer any) int {
	_ = pointer.(json.Unmarshaler)
	return d.Mismatch(i)
}
