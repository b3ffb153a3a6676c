package tags

import (
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/json"
)

type event interface{ isEvent() }

type click struct {
	Rest map[string]string `json:"-" kiln:",unknown"`
}

func (click) isEvent() {}

func init() { kiln.Union("type", map[string]event{"click": click{}}) }

// A variant that was read alone has its union's key among its unknown members.
func TestAUnionWritesItsKeyInPlaceOfAnUnknownMember(t *testing.T) {
	for _, f := range []format{json.Options{}, cbor.Options{}} {
		var v event = click{map[string]string{"type": "tap", "Type": "kept"}}
		data, err := f.Marshal(&v)
		if err != nil {
			t.Fatal(err)
		}
		var got map[string]string
		if err := f.Unmarshal(data, &got); err != nil || len(got) != 2 || got["type"] != "click" || got["Type"] != "kept" {
			t.Errorf("%q is read as %v, %v", data, got, err)
		}
	}
}
