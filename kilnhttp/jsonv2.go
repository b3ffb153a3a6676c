//go:build go1.27 && goexperiment.jsonv2

package kilnhttp

import (
	"cmp"
	std "encoding/json/v2"
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json"
	jsonv2 "github.com/kiln/kiln/internal/format/json/v2"
)

type jsonV2Options = std.Options

func (o *Options) jsonV2Codec() codec {
	c := &jsonV2{Options: o}
	return codec{c, &o.JSON.Limits, c.encode}
}

// A jsonV2 serves one request.
type jsonV2 struct {
	*Options
	// whole says that the answer cannot be written in pieces.
	whole bool
}

// config is resolved late, since the limits follow from the body.
func (c *jsonV2) config() *json.Config {
	return new(jsonv2.Resolve(c.JSONv2, c.JSON.Limits, c.JSON.Dialect))
}

func (c *jsonV2) Marshal(v any) ([]byte, error) { return c.config().Append(nil, nil, v) }

// Unmarshal tells a type that has no JSON form, such as a bare duration, from a client's mistake. Package json/v2 has one error for both.
func (c *jsonV2) Unmarshal(data []byte, v any) error {
	config := c.config()
	err := config.Unmarshal(data, nil, v)
	if e, ok := err.(*std.SemanticError); ok && jsonv2.LacksForm(config, e.GoType, v) {
		return &kiln.Error{Kind: kiln.KindUnsupported, Type: e.GoType, Err: err}
	}
	return err
}

// encode starts a draft again if it fails in pieces. Only the whole
// output can be checked for duplicate names, or give an error its place.
func (c *jsonV2) encode(w io.Writer, v any) error {
	if config := c.config(); jsonv2.IsNative(config) && !c.whole {
		config.Writer.InPieces = true
		encodeErr, writeErr := config.Writer.Write(w, v)
		body, isDraft := w.(*draft)
		if err := cmp.Or(encodeErr, writeErr); err == nil || !isDraft {
			return err
		}
		*body, c.whole = draft{}, true
	}
	output, err := c.Marshal(v)
	if err != nil {
		return err
	}
	return call.Write(w, append(output, '\n'))
}
