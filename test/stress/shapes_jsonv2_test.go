//go:build go1.27 && goexperiment.jsonv2

package stress

import (
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"io"
	"slices"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json"
	jsonv2 "github.com/kiln/kiln/internal/format/json/v2"
	"github.com/kiln/kiln/internal/test/fixture/strict"
)

// v2Options gives json/v2 the shape that the other formats' options have.
type v2Options struct {
	Limits                           kiln.Limits
	Canonical, DisallowUnknownFields bool

	// lenient takes the repeated names and the invalid text that many shapes have.
	lenient bool
}

func (o v2Options) config() *json.Config {
	return new(jsonv2.Resolve(std.JoinOptions(
		std.Deterministic(o.Canonical), std.RejectUnknownMembers(o.DisallowUnknownFields),
		jsontext.AllowDuplicateNames(o.lenient), jsontext.AllowInvalidUTF8(o.lenient),
	), o.Limits, kiln.Dialect{}))
}

func (o v2Options) Marshal(v any) ([]byte, error)            { return o.Append(nil, v) }
func (o v2Options) Append(dst []byte, v any) ([]byte, error) { return o.config().Append(dst, nil, v) }
func (o v2Options) Unmarshal(data []byte, v any) error       { return o.config().Unmarshal(data, nil, v) }

func (o v2Options) NewDecoder(r io.Reader) *json.Decoder {
	d := new(json.Decoder)
	d.Init(r, o.config())
	return d
}

var (
	inJSONv2        = format{options: v2Options{}, name: "jsonv2"}
	inLenientJSONv2 = format{options: v2Options{lenient: true}, name: "jsonv2+lenient"}
)

// The shapes of JSON run on the engine, and these on generated code.
var v2Shapes = []shape{
	only[strict.Everything](inJSONv2, "wide messages", wide, `{"Messages":[«{"id":#,"text":"t"},»{}]}`),
	only[strict.Message](inJSONv2, "wide unknown names", wide, `{«"k#":{"a":1},»"id":1}`),
	only[strict.Message](inJSONv2, "wide unknown names, one repeated", wide, `{"k":0,«"k#":1,»"k":1}`).failing(),
	only[strict.Fallback](inJSONv2, "wide unknown kept", wide, `{«"k#":{},»"k":{}}`),
	only[strict.Everything](inJSONv2, "deep names", deep, `{"Any":«{"b":`+load+`,"a":[»0«]}»}`),
}

func init() {
	for _, s := range commonShapes {
		switch {
		case !slices.ContainsFunc(s.formats, func(f format) bool { return f.name == inJSON.name }):
		case s.name == "wide interned", s.name == "escaped base64": // json/v2 refuses a tag of the one, and the line breaks of the other
		case strings.HasPrefix(s.name, "duplicate"), strings.HasPrefix(s.name, "escaped"):
			v2Shapes = append(v2Shapes, s.in(inLenientJSONv2))
		default:
			v2Shapes = append(v2Shapes, s.in(inJSONv2))
		}
	}
	shapes = append(shapes, v2Shapes...)
}
