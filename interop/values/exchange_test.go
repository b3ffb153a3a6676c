package values

import (
	"bytes"
	"net"
	"net/netip"
	"os/exec"
	"slices"
	"testing"

	fxamacker "github.com/fxamacker/cbor/v2"
	"github.com/guregu/null/v6"
	"github.com/shopspring/decimal"
	"github.com/tinylib/msgp/msgp"
	vmihailenco "github.com/vmihailenco/msgpack/v5"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/shareddata"
	"github.com/kiln/kiln/msgpack"
)

// exchange sends each value both ways, except for the types that the peer does not keep whole by
// itself. It may refuse, but not misread, those of which it does not know Kiln's form.
func exchange(t *testing.T, ours, peer library, lostByPeer, refusedByPeer []string) {
	eachValue(func(name string, pointer any) {
		if slices.Contains(lostByPeer, name) {
			return
		}
		expectWhole(t, peer, ours, pointer)
		if _, err := carry(ours, peer, pointer); err == nil || !slices.Contains(refusedByPeer, name) {
			expectWhole(t, ours, peer, pointer)
		}
	})
}

func TestFxamacker(t *testing.T) {
	// By default it writes a time as a number without a unit, and calls no text method.
	encoder := must(fxamacker.EncOptions{Time: fxamacker.TimeRFC3339Nano}.EncMode())
	decoder := must(fxamacker.DecOptions{TextUnmarshaler: fxamacker.TextUnmarshalerTextString}.DecMode())
	lost := []string{"APD", "Money", "Rat", "Masterminds", "HashiCorp", "Struct"}
	onBothRoutes(t, func(t *testing.T, d kiln.Dialect) {
		exchange(t, cbor.Options{Dialect: d}, functions{encoder.Marshal, decoder.Unmarshal}, lost, nil)
	})
}

func TestVmihailenco(t *testing.T) {
	peer := functions{ // which reads json tags only on request
		func(v any) ([]byte, error) {
			var output bytes.Buffer
			encoder := vmihailenco.NewEncoder(&output)
			encoder.SetCustomStructTag("json")
			err := encoder.Encode(v)
			return output.Bytes(), err
		},
		func(data []byte, v any) error {
			decoder := vmihailenco.NewDecoder(bytes.NewReader(data))
			decoder.SetCustomStructTag("json")
			return decoder.Decode(v)
		},
	}
	lost := []string{"Money", "GureguEmpty", "Quantity", "Struct"}
	onBothRoutes(t, func(t *testing.T, d kiln.Dialect) {
		exchange(t, msgpack.Options{Dialect: d}, peer, lost, []string{"PGNumeric"})
	})
}

func TestMsgp(t *testing.T) {
	peer := functions{
		func(v any) ([]byte, error) { return v.(msgp.Marshaler).MarshalMsg(nil) },
		func(data []byte, v any) error {
			_, err := v.(msgp.Unmarshaler).UnmarshalMsg(data)
			return err
		},
	}
	onBothRoutes(t, func(t *testing.T, d kiln.Dialect) {
		ours := msgpack.Options{Dialect: d}
		payment := &Payment{id, kelvin, netip.MustParseAddr("192.0.2.1"), net.ParseIP("2001:db8::1")}
		expectWhole(t, ours, peer, payment)
		expectWhole(t, peer, ours, payment)

		account := Account{"Ann", 250}
		for _, pair := range [][2]library{{ours, peer}, {peer, ours}, {ours, ours}} {
			var got Account
			if err := pair[1].Unmarshal(must(pair[0].Marshal(&account)), &got); err != nil || got != account {
				t.Errorf("got %+v (error %v), want %+v", got, err, account)
			}
		}
	})
}

func TestPython(t *testing.T) {
	python := shareddata.Python(t)
	invoice := &Invoice{
		ID: id, Total: kelvin, Discount: decimal.NewNullDecimal(decimal.New(-5, -2)), Client: netip.MustParseAddr("2001:db8::1"),
		Note: null.StringFrom(""), Memory: resource.MustParse("512Mi"), Extra: []byte(`{"lines":[1,2.5,null]}`),
	}
	onBothRoutes(t, func(t *testing.T, d kiln.Dialect) {
		for format, ours := range map[string]library{"msgpack": msgpack.Options{Dialect: d}, "cbor": cbor.Options{Dialect: d}} {
			byPython := functions{marshal: func(v any) ([]byte, error) {
				command := exec.CommandContext(t.Context(), python, "../python/values.py", format)
				command.Stdin, command.Stderr = bytes.NewReader(must(ours.Marshal(v))), t.Output()
				return command.Output()
			}}
			expectWhole(t, byPython, ours, invoice)
		}
	})
}
