//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"errors"
	"reflect"

	"github.com/kiln/kiln"
)

// A noDeclining stands in for a value with the methods MarshalJSONTo or UnmarshalJSONFrom, whose fields use a feature of
// Kiln's. If such a method declined with [errors.ErrUnsupported], the standard package would go on to those fields.
type noDeclining struct {
	pointer  any
	declined bool
}

var errDeclined = errors.New("declined")

func (g *noDeclining) MarshalJSONTo(out *jsontext.Encoder) error {
	return g.note(g.pointer.(std.MarshalerTo).MarshalJSONTo(out))
}

func (g *noDeclining) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	return g.note(g.pointer.(std.UnmarshalerFrom).UnmarshalJSONFrom(in))
}

func (g *noDeclining) note(err error) error {
	g.declined = errors.Is(err, errors.ErrUnsupported)
	if g.declined {
		return errDeclined
	}
	return err
}

// finish returns the error for the value itself, given that of the standard package for g.
func (g *noDeclining) finish(err error, feature string) error {
	t := reflect.TypeOf(g.pointer).Elem()
	if g.declined {
		return &kiln.Error{Kind: kiln.KindUsage, Type: t, Err: refusal(feature, "a method of "+t.String()+" has declined")}
	}
	if semantic, ok := err.(*std.SemanticError); ok && semantic.GoType == reflect.TypeFor[noDeclining]() {
		semantic.GoType = t
	}
	return err
}
