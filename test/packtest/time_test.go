package packtest

import (
	"math"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
)

var moment = time.Unix(1700000000, 0).UTC()

func TestTimeBytes(t *testing.T) {
	text := func(s string) encoded { return inCBOR.ext(0, s) }
	for _, c := range []struct {
		in   subject
		time time.Time
		data encoded
	}{
		{inMessagePack, moment, unhex("d6ff 6553f100")},
		{inMessagePack, moment.Add(1), unhex("d7ff 00000004 6553f100")},
		{inMessagePack, time.Time{}, unhex("c70cff 00000000 fffffff1886e0900")},
		{inCBOR, moment.Add(123456789), text("2023-11-14T22:13:20.123456789Z")},
		{inCBOR, moment.In(time.FixedZone("", -5*3600)), text("2023-11-14T17:13:20-05:00")},
		{inCBOR, time.Time{}, text("0001-01-01T00:00:00Z")},
		{inCBOR, time.Unix(1<<40, 0), unhex("c1 1b0000010000000000")},
		{inCBOR, time.Unix(1<<40, 5), unhex("d903e9 a2 01 1b0000010000000000 28 05")},
		{inBinc, time.Unix(0, 0).UTC(), unhex("81 00")},
		{inBinc, time.Unix(-1, 0).UTC(), unhex("82 80 ff")},
		{inBinc, time.Unix(1<<31, 0).UTC(), unhex("86 90 0080000000")},
		{inBinc, moment, unhex("85 8c 6553f100")},
		{inBinc, moment.Add(128), unhex("87 cd 6553f100 0080")},
		{inBinc, moment.In(time.FixedZone("", -5*3600)), unhex("87 ac 6553f100 3ed4")},
		{inBinc, moment.In(time.FixedZone("", 0)), unhex("87 ac 6553f100 0000")},
		{inBinc, time.Time{}, unhex("00")},
		{inSimple, moment, unhex("18 0f 01 0000000edce5e800 00000000 ffff")},
		{inSimple, moment.In(time.FixedZone("", 0)), unhex("18 0f 01 0000000edce5e800 00000000 0000")},
		{inSimple, moment.In(time.FixedZone("", 61)), unhex("18 10 02 0000000edce5e800 00000000 0001 01")},
		{inSimple, time.Time{}, unhex("01")},
	} {
		c.in.writesAndReads(t, c.time, c.data)
		c.in.writesAndReads(t, packed.Stamp{T: c.time}, c.in.object("T", c.data))
	}
}

func TestOtherFormsOfTime(t *testing.T) {
	for _, c := range []struct {
		in   subject
		hex  string
		want time.Time
	}{
		{inMessagePack, "c70c05 000000006553f100 00000007", moment.Add(7)}, // msgp
		{inMessagePack, "af 01 0000000edce5e800 00000000 ffff", moment},    // go-codec with TimeNotBuiltin
		{inCBOR, "c1 1a6553f100", moment},
		{inCBOR, "c1 20", time.Unix(-1, 0)},
		{inCBOR, "c1 f9be00", time.Unix(-2, 5e8)},
		{inCBOR, "d903e9 a1 01 1a6553f100", moment},
		{inCBOR, "d903e9 a2 22 07 01 1a6553f100", moment.Add(7 * time.Millisecond)},
		{inCBOR, "d903e9 a2 01 1a6553f100 25 07", moment.Add(7 * time.Microsecond)},
		{inBinc, "87 ac 6553f100 fed4", moment}, // with the bits for daylight saving
	} {
		c.in.reads(t, c.in.object("T", unhex(c.hex)), packed.Stamp{T: c.want})
	}
	everywhere(t, func(t *testing.T, s subject) {
		binary, _ := moment.MarshalBinary()
		s.reads(t, s.object("T", binary), packed.Stamp{T: moment})
		s.reads(t, s.object("T", "2023-11-14T23:13:20+01:00"), packed.Stamp{T: moment})
	})
}

func TestImpossibleTimes(t *testing.T) {
	for id, inputs := range [format.Count][]string{
		{"d7ff ffffffff 00000000", "c70cff 3b9aca00 0000000000000000", "c70cff 00000000 7fffffffffffffff", "d5ff 0000", "c700ff"},
		{"c0 6178", "c1 f97e00", "c1 f97c00", "c1 1bffffffffffffffff", "c1 1b7fffffffffffffff", "c1 fb7e37e43c8800759c"},
		{"80", "81 80", "82 00 00", "85 43 3b9aca00", "89 9c 7fffffffffffffff"},
		{"18 00", "18 0f 09 0000000edce5e800 00000000 ffff", "18 0f 01 0000000edce5e800 3b9aca00 ffff", "18 0f 01 0000000edce5e800 ffffffff ffff"},
	} {
		for _, input := range inputs {
			got := moment
			subjects[id].cannotRead(t, unhex(input), &got, kiln.KindTypeMismatch)
			subjects[id].cannotRead(t, unhex(input), new(any), kiln.KindTypeMismatch)
			wantSame(t, got, moment)
		}
	}
}

func TestTextIsNoTimestamp(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		for _, text := range []string{"NULL", "not sure", "eSab", "20240309", "3/9/2024", "2024", "none", "Mar 09, 2024", "fifteen letters", "été"} {
			s.cannotRead(t, s.object("T", text), new(packed.Stamp), kiln.KindTypeMismatch)
			s.cannotRead(t, s.object("T", []byte(text)), new(packed.Stamp), kiln.KindTypeMismatch)
		}
	})
	wantMessage(t, inMessagePack.cannotRead(t, unhex("a4 6553f100"), new(time.Time), kiln.KindTypeMismatch), "compat/codec")
}

func TestTimeKeepsItsInstant(t *testing.T) {
	seconds := []int64{
		0, -1, 127, 128, -128, -129, 1<<31 - 1, 1 << 31, 1<<32 - 1, 1 << 32, 1<<34 - 1, 1 << 34, 1 << 55, -1 << 55,
		-62135596800, -62167219200, -62167219201, 253402300799, 253402300800, math.MaxInt64 - 62135596800, math.MinInt64,
	}
	offsets := []int{0, 1, -1, 59, -59, -60, 61, -61, 3600, -12 * 3600, 20700, 86399, 86400, -86400, 8191 * 60, 8192 * 60, -8193 * 60, 1 << 24}
	forFormats(t, func(t *testing.T, s subject) {
		for _, second := range seconds {
			for _, nanosecond := range []int64{0, 1, 128, 1 << 23, 999_999_999} {
				for _, offset := range offsets {
					want := time.Unix(second, nanosecond).In(time.FixedZone("odd", offset))
					s.readsAny(t, s.marshal(t, &want), want)
					if t.Failed() {
						t.Fatalf("at offset %d", offset)
					}
				}
			}
		}
	})
}

func TestTimeZones(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		for _, in := range []time.Time{moment, moment.Local(), moment.In(time.FixedZone("IST", 19800)), moment.In(time.FixedZone("", -8*3600))} {
			var got packed.Stamp
			s.readsInto(t, s.marshal(t, packed.Stamp{T: in}), &got, packed.Stamp{T: in})
			_, want := in.Zone()
			if s.ID == format.MessagePackID {
				want = 0
			}
			if _, offset := got.T.Zone(); offset != want || got.T.Location() == time.Local || want == 0 && got.T.Location() != time.UTC {
				t.Errorf("%v comes back as %v in %q", in, got.T, got.T.Location())
			}
		}
	})
}

func TestZeroTimeIsNotNone(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		for _, v := range []any{
			packed.Stamps{Pointer: new(time.Time), Slice: []time.Time{{}}, Map: map[string]*time.Time{"zero": {}, "none": nil}},
			fixture.Holder{V: time.Time{}},
			map[time.Time]int{{}: 1},
		} {
			s.reads(t, s.marshal(t, v), v)
		}
		s.readsInto(t, s.object("T", nil), &packed.Stamp{T: moment}, packed.Stamp{})
	})
}
