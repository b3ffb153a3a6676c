package wire

import (
	"reflect"

	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// QuotedOpt is Quoted for an Opt of a number or a boolean. pointer is the Opt's address.
func (d *Decoder) QuotedOpt(i int, pointer any) int {
	if !IsString(d, i) { // null, or the bare value that stored data may have
		return d.Reflect(i, pointer)
	}
	value, state := optional.Open(pointer)
	end := d.Quoted(i, schema.NoMethod, value)
	*state = optional.Present
	if !d.call.Stopped && string(d.src[i:end]) == `"null"` { // which makes a pointer nil
		reflect.ValueOf(value).Elem().SetZero()
		*state = optional.Null
	}
	return end
}
