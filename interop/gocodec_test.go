package interop

import (
	"encoding/hex"
	"math"
	"testing"
	"time"

	"github.com/ugorji/go/codec"

	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/interop/shape"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

type goCodec struct{ handle codec.Handle }

func (c goCodec) Marshal(v any) (data []byte, err error) {
	err = codec.NewEncoderBytes(&data, c.handle).Encode(v)
	return data, err
}

func (c goCodec) Unmarshal(data []byte, v any) error {
	return codec.NewDecoderBytes(data, c.handle).Decode(v)
}

var (
	goCodecWrites     = []adjustment{noHeldZeroTimes}
	goCodecWritesBinc = []adjustment{noHeldZeroTimes, noNegativeZero, noCorruptedIntegers}
)

func bincPairing(name string, o binc.Options) pairing {
	h := new(codec.BincHandle)
	h.Canonical, h.StructToArray = o.Canonical, o.ToArray
	if o.Symbols {
		h.AsSymbols = 1
	}
	return pairing{name: name, kiln: o, peer: goCodec{h}, detail: detail{zones: true}, peerWrites: goCodecWritesBinc}
}

func simplePairing(name string, o simple.Options) pairing {
	h := new(codec.SimpleHandle)
	h.Canonical, h.StructToArray = o.Canonical, o.ToArray
	return pairing{name: name, kiln: o, peer: goCodec{h}, detail: detail{zones: true}, peerWrites: goCodecWrites}
}

func TestGoCodecMessagePack(t *testing.T) {
	current := pairing{name: "WriteExt", kiln: msgpack.Options{}, peer: goCodec{&codec.MsgpackHandle{WriteExt: true}}, peerWrites: goCodecWrites}
	current.testBothWays(t)

	// The old specification has one type for text, bytes and times, which only a Go type tells apart.
	// A time or an address could be either, so only compat/codec reads those.
	old := pairing{name: "zero-handle", kiln: msgpack.Options{}, peer: goCodec{new(codec.MsgpackHandle)}, peerWrites: goCodecWrites, families: familiesExcept("Dynamic", "Times", "Addresses")}
	old.testKilnReads(t)

	wide := pairing{name: "NoFixedNum", kiln: msgpack.Options{}, peer: goCodec{&codec.MsgpackHandle{WriteExt: true, NoFixedNum: true}}, peerWrites: goCodecWrites, families: familiesExcept("Sized")}
	wide.testKilnReads(t)
}

func TestGoCodecCBOR(t *testing.T) {
	// go-codec rounds the times that it reads, and by default writes them as floats.
	microseconds := []adjustment{timesInWhole(time.Microsecond)}
	pairing{
		name: "default", kiln: cbor.Options{}, peer: goCodec{new(codec.CborHandle)},
		peerWrites: []adjustment{timesInWhole(time.Second / 2), noHeldZeroTimes}, peerReads: microseconds,
	}.testBothWays(t)
	pairing{
		name: "indefinite", kiln: cbor.Options{Indefinite: true}, peer: goCodec{&codec.CborHandle{IndefiniteLength: true, TimeRFC3339: true}},
		peerWrites: []adjustment{noHeldZeroTimes, onlyASCII}, peerReads: microseconds, families: familiesExcept("Sized"),
	}.testBothWays(t)
}

func TestGoCodecBincAndSimple(t *testing.T) {
	for _, p := range []pairing{
		bincPairing("binc", binc.Options{}),
		bincPairing("binc-symbols", binc.Options{Symbols: true}),
		simplePairing("simple", simple.Options{}),
	} {
		p.testBothWays(t)
		p.testSameBytes(t, oneEntryMaps)
	}
	for _, p := range []pairing{
		bincPairing("binc-canonical", binc.Options{Canonical: true}),
		bincPairing("binc-canonical-symbols", binc.Options{Canonical: true, Symbols: true}),
		bincPairing("binc-canonical-toarray", binc.Options{Canonical: true, ToArray: true}),
		simplePairing("simple-canonical", simple.Options{Canonical: true}),
		simplePairing("simple-canonical-toarray", simple.Options{Canonical: true, ToArray: true}),
	} {
		p.families = familiesExcept("Numbered") // see below
		p.testSameBytes(t)
	}
}

// go-codec sorts a struct's integer keys as text, though a map's by value. Kiln sorts both by value.
func TestCanonicalIntegerFieldsDifferFromGoCodec(t *testing.T) {
	p, v := simplePairing("simple", simple.Options{Canonical: true}), new(shape.Numbered)
	const common, two, thousand = "f104" + "0c0302" + "08010800", "0802d8", "0903e801"
	requireSame(t, "go-codec", hex.EncodeToString(mustMarshal(t, p.peer, v)), common+thousand+two)
	for _, r := range routes {
		requireSame(t, r.name, hex.EncodeToString(mustMarshal(t, on(r, p.kiln), v)), common+two+thousand)
	}
}

// Where Kiln's bytes are not go-codec's, go-codec still reads them, and gets what its own would lose.
func TestDeliberateDifferencesFromGoCodec(t *testing.T) {
	bincs, simples := bincPairing("binc", binc.Options{}), simplePairing("simple", simple.Options{})
	for _, c := range []struct {
		pairing
		value        any
		ours, theirs string
	}{
		{bincs, new(math.Copysign(0, -1)), "3b0180", "06"},
		{bincs, new(int64(-0xffffffff)), "23ffffffff", "20ff"},
		{bincs, new(int64(-0xff800000)), "23ff800000", "22800000"},
		{bincs, &[]*time.Time{{}}, "658690f1886e0900", "6500"},
		{simples, &[]*time.Time{{}}, "e901180f01000000000000000000000000ffff", "e90101"},
	} {
		data := mustMarshal(t, c.kiln, c.value)
		requireSame(t, "Kiln's "+c.name, hex.EncodeToString(data), c.ours)
		requireSame(t, "go-codec's "+c.name, hex.EncodeToString(mustMarshal(t, c.peer, c.value)), c.theirs)
		requireSame(t, "go-codec reading "+c.ours, c.detail.describe(mustUnmarshal(t, c.peer, data, newLike(c.value))), c.detail.describe(c.value))
	}
}

// go-codec omits only what is all zero in memory, and Kiln what encoding/json omits.
func TestOmitEmptyDiffersFromGoCodec(t *testing.T) {
	p, empty := simplePairing("simple", simple.Options{}), &shape.Sparse{List: []string{}}
	for _, r := range routes {
		ours := on(r, p.kiln)
		requireSame(t, r.name+" writing", p.detail.describe(mustUnmarshal(t, p.peer, mustMarshal(t, ours, empty), new(any))), `{"kept":0}`)
		requireSame(t, r.name+" reading", p.detail.describe(mustUnmarshal(t, ours, mustMarshal(t, p.peer, empty), new(shape.Sparse))), p.detail.describe(empty))
	}
}
