package tags

import (
	"bytes"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/fixture/tagged"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
	"github.com/kiln/kiln/xml"
)

// onBothPaths gives test the default dialect, and one of the same meaning for which no code is generated.
func onBothPaths(t *testing.T, test func(*testing.T, kiln.Dialect)) {
	t.Run("generated", func(t *testing.T) { test(t, kiln.Dialect{}) })
	t.Run("engine", func(t *testing.T) { test(t, kiln.Dialect{Tags: "none,json"}) })
}

type format interface {
	Marshal(any) ([]byte, error)
	Unmarshal([]byte, any) error
}

func TestALayoutWithoutAZoneKeepsTheInstantAndADateItsDay(t *testing.T) {
	east := time.FixedZone("", 2*60*60)
	written := []tagged.Zoneless{{At: time.Date(2024, 3, 9, 14, 0, 0, 0, east), Day: time.Date(2024, 3, 9, 0, 0, 0, 0, east)}}
	want := tagged.Zoneless{At: written[0].At.UTC(), Day: time.Date(2024, 3, 9, 0, 0, 0, 0, time.UTC)}
	onBothPaths(t, func(t *testing.T, d kiln.Dialect) {
		for _, f := range []format{
			json.Options{Dialect: d}, msgpack.Options{Dialect: d}, cbor.Options{Dialect: d}, binc.Options{Dialect: d},
			simple.Options{Dialect: d}, csv.Options{Dialect: d}, xml.Options{Dialect: d},
		} {
			data, err := f.Marshal(written)
			if err != nil || !bytes.Contains(data, []byte("2024-03-09T12:00")) {
				t.Errorf("%T writes %q, %v", f, data, err)
			}
			var got []tagged.Zoneless
			if err := f.Unmarshal(data, &got); err != nil || len(got) != 1 || got[0] != want {
				t.Errorf("%T reads %v, %v; want %v", f, got, err, want)
			}
		}
	})
}
