package main

import (
	"github.com/mailru/easyjson"
	"github.com/mailru/easyjson/jwriter"
	"github.com/pquerna/ffjson/ffjson"
	segmentio "github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"

	c "github.com/kiln/kiln/bench/contestants"
	"github.com/kiln/kiln/bench/harness"
	ffjsongen "github.com/kiln/kiln/bench/libraries/gen/ffjson"
	"github.com/kiln/kiln/bench/workload/corpus"
)

var segmentioJSON = harness.Contestant{
	Entrant: c.Peer("segmentio", "segmentio/encoding", harness.JSON, "github.com/segmentio/encoding", "default options"),
	Marshal: segmentio.Marshal,
	Reuse: func(dst []byte, v any) ([]byte, error) {
		return segmentio.Append(dst, v, segmentio.EscapeHTML|segmentio.SortMapKeys)
	},
	Unmarshal: segmentio.Unmarshal,
}

// easyjsonTyped knows the value's type, and reuses the writer's one chunk, which is enough for so small a value.
func easyjsonTyped() harness.Contestant {
	contestant, writer := c.Easyjson, new(jwriter.Writer)
	contestant.Marshal = func(v any) ([]byte, error) { return easyjson.Marshal(v.(*corpus.ColorGroup)) }
	contestant.Unmarshal = func(data []byte, v any) error { return easyjson.Unmarshal(data, v.(*corpus.ColorGroup)) }
	contestant.Reuse = func(_ []byte, v any) ([]byte, error) {
		writer.Buffer.Buf = writer.Buffer.Buf[:0]
		v.(*corpus.ColorGroup).MarshalEasyJSON(writer)
		return writer.Buffer.Buf, writer.Error
	}
	return contestant
}

func ffjsonGenerated() harness.Contestant {
	var last []byte
	return harness.Contestant{
		Entrant: c.Peer("ffjson", "ffjson", harness.JSON, "github.com/pquerna/ffjson", "generated code; reuse is by its Pool"),
		Own: harness.Own(
			func(g *group) *ffjsongen.ColorGroup { return (*ffjsongen.ColorGroup)(g) },
			func(g *ffjsongen.ColorGroup) *group { return (*group)(g) }),
		Marshal: ffjson.MarshalFast,
		Reuse: func(_ []byte, v any) (_ []byte, err error) {
			ffjson.Pool(last)
			last, err = ffjson.MarshalFast(v)
			return last, err
		},
		Unmarshal: ffjson.UnmarshalFast,
	}
}

var gjsonReader = harness.Contestant{
	Entrant: c.Peer("gjson", "gjson", harness.JSON, "github.com/tidwall/gjson", "hand-written, reading every field in one pass; does not validate"),
	Unmarshal: func(data []byte, v any) error {
		g := v.(*group)
		gjson.ParseBytes(data).ForEach(func(key, value gjson.Result) bool {
			switch key.Str {
			case "ID":
				g.ID = int(value.Int())
			case "Name":
				g.Name = value.Str
			case "Colors":
				value.ForEach(func(_, color gjson.Result) bool {
					g.Colors = append(g.Colors, color.Str)
					return true
				})
			}
			return true
		})
		return nil
	},
}
