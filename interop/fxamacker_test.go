package interop

import (
	"testing"
	"time"

	fxamacker "github.com/fxamacker/cbor/v2"

	"github.com/kiln/kiln/cbor"
)

type fxamackerCBOR struct {
	fxamacker.EncMode
	fxamacker.DecMode
}

func newFxamacker(t *testing.T, o fxamacker.EncOptions, times fxamacker.TimeMode, tags fxamacker.TagSet) library {
	t.Helper()
	o.Time, o.TimeTag = times, fxamacker.EncTagRequired
	encoder, err := o.EncModeWithTags(tags)
	if err != nil {
		t.Fatal(err)
	}
	decoder, err := fxamacker.DecOptions{MaxNestedLevels: 1024}.DecModeWithTags(tags)
	if err != nil {
		t.Fatal(err)
	}
	return fxamackerCBOR{encoder, decoder}
}

func TestFxamacker(t *testing.T) {
	noTags := fxamacker.NewTagSet()
	p := pairing{
		name: "default", kiln: cbor.Options{}, peer: newFxamacker(t, fxamacker.EncOptions{}, fxamacker.TimeRFC3339Nano, noTags),
		detail: detail{zones: true}, peerWrites: []adjustment{noHeldZeroTimes},
	}
	p.testBothWays(t)

	p.name, p.kiln, p.families = "indefinite", cbor.Options{Indefinite: true}, familiesExcept("Sized")
	p.testPeerReads(t)

	p.name, p.kiln, p.families = "deterministic", cbor.Options{Canonical: true}, nil
	p.peer = newFxamacker(t, fxamacker.CoreDetEncOptions(), fxamacker.TimeRFC3339Nano, noTags)
	p.testKilnReads(t)
	p.testSameBytes(t, noZeroTimes) // which it writes as null

	pairing{
		name: "epoch-times", kiln: cbor.Options{}, peer: newFxamacker(t, fxamacker.EncOptions{}, fxamacker.TimeUnix, noTags),
		peerWrites: []adjustment{timesInWhole(time.Second), noHeldZeroTimes}, families: []family{familyOf(timeEdges)},
	}.testKilnReads(t)
}
