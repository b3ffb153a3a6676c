package interop

import (
	"fmt"
	"testing"
	"time"

	"github.com/tinylib/msgp/msgp"

	"github.com/kiln/kiln/msgpack"
)

type tinylibMsgp struct{}

func (tinylibMsgp) Marshal(v any) ([]byte, error) { return v.(msgp.Marshaler).MarshalMsg(nil) }

func (tinylibMsgp) Unmarshal(data []byte, v any) error {
	rest, err := v.(msgp.Unmarshaler).UnmarshalMsg(data)
	if err == nil && len(rest) > 0 {
		return fmt.Errorf("%d bytes are left over", len(rest))
	}
	return err
}

// By default msgp writes times as its own extension 5, and neither writes nor reads null for a slice or a map.
func TestMsgp(t *testing.T) {
	adjustments := []adjustment{noNilCollections, noTimesInInterfaces}
	pairing{
		name: "default", kiln: msgpack.Options{}, peer: tinylibMsgp{}, detail: detail{nilIsEmpty: true},
		peerWrites: adjustments, peerReads: adjustments, families: familiesExcept("Numbered", "Embedding", "Addresses"),
	}.testBothWays(t)
}

// noTimesInInterfaces is needed since, without a Go type to say that it is a
// time, each library takes the other's for an unknown extension.
var noTimesInInterfaces = forType(func(held *any) {
	if _, ok := (*held).(time.Time); ok {
		*held = nil
	}
})

// With its newtime directive msgp writes the standard timestamp, if not always the shortest.
func TestMsgpStandardTimes(t *testing.T) {
	for _, times := range timeEdges() {
		for _, v := range append([]time.Time{times.At}, times.List...) {
			got := mustUnmarshal(t, msgpack.Options{}, msgp.AppendTimeExt(nil, v), new(any))
			requireSame(t, v.String(), detail{}.describe(got), detail{}.describe(v))
		}
	}
}

// Applications may give tag 5 any meaning, so only a time.Time reads it as msgp's time.
func TestMsgpOwnTimeStaysAnExtensionInAnInterface(t *testing.T) {
	got := mustUnmarshal(t, msgpack.Options{}, msgp.AppendTime(nil, epoch), new(any))
	requireSame(t, "the epoch", detail{}.describe(got), detail{}.describe(msgpack.Ext{Tag: msgp.TimeExtension, Data: make([]byte, 12)}))
}
