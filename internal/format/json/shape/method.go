package shape

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file describes the types that write and read themselves.

var uuid = Shape{Kind: String, Format: "uuid"}

// knownShapes has what the methods of some widely used types write.
var knownShapes = map[string]Shape{
	"encoding/json.RawMessage":        {Kind: Any},
	"encoding/json/jsontext.Value":    {Kind: Any},
	"log/slog.Level":                  {Kind: String},
	"math/big.Int":                    {Kind: Integer},
	"net.IP":                          {Kind: String, Format: "ip"},
	"net/netip.Addr":                  {Kind: String, Format: "ip"},
	"net/netip.Prefix":                {Kind: String, Format: "cidr"},
	"time.Time":                       {Kind: String, Format: "date-time"},
	"uuid.UUID":                       uuid,
	"cloud.google.com/go/civil.Date":  {Kind: String, Format: "date"},
	"github.com/gofrs/uuid.UUID":      uuid,
	"github.com/gofrs/uuid/v5.UUID":   uuid,
	"github.com/google/uuid.NullUUID": uuid.orNull(),
	"github.com/google/uuid.UUID":     uuid,
	"github.com/oklog/ulid/v2.ULID":   {Kind: String, Format: "ulid"},
	"github.com/satori/go.uuid.UUID":  uuid,
}

func (b *builder) byMethod(t schema.Type, method schema.Method) Shape {
	promotion := schema.PromotionPath(t, method)
	switch known, isKnown := knownShapes[schema.FullName(t)]; {
	case b.source.Type(t).Forms != nil:
		return b.declared(b.source.Type(t).Forms)
	case isKnown && method.Has(schema.MarshalText|schema.AppendText|schema.UnmarshalText) && known.Kind != String:
		return Shape{Kind: String} // as format=text has chosen
	case isKnown:
		known.Null = known.Null || b.Reading
		return known
	case schema.IsColumn(t):
		return b.of(value{b.plan.Root(t.Field(0).Type), true})
	case len(promotion) > 0:
		return b.byMethod(schema.TargetOf(promotion[0].Type), method)
	case method.Has(schema.MarshalText | schema.AppendText | schema.UnmarshalText):
		return Shape{Kind: String}
	case t.Kind() != reflect.Interface:
		b.note(t, fmt.Sprintf("%v is described as any value, since only its method %v knows its form; "+
			"say what that is with a directive such as //kiln:schema string, on the type or on an alias of it", t, method))
	}
	return Shape{Kind: Any}
}

var kindsByWord = map[string]Kind{"any": Any, "boolean": Boolean, "integer": Integer, "number": Number, "string": String, "array": Array, "object": Object, "null": Never}

// IsWord reports whether a directive may name a form by a word.
func IsWord(word string) bool {
	_, ok := kindsByWord[word]
	return ok
}

// declared returns the shape that a directive gives.
func (b *builder) declared(forms []about.Form) Shape {
	options := make([]Shape, len(forms))
	for i, form := range forms {
		switch kind := kindsByWord[form.Word]; {
		case form.Type != nil:
			options[i] = b.present(value{b.plan.Root(form.Type), true})
		case form.Value != nil:
			options[i] = constant(form.Value)
		case kind == Array || kind == Object:
			options[i] = Shape{Kind: kind, Elem: &Shape{Kind: Any}}
		default:
			options[i] = Shape{Kind: kind, Null: kind == Never}
		}
		options[i].Format = cmp.Or(form.Format, options[i].Format)
	}
	return either(options...)
}
