//go:build !race && !(purego || appengine || easyjson_nounsafe || codec.safe || safe)

// The race detector makes sync.Pool drop items at random, and without package unsafe every string is a copy.

package test_test

import (
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
)

func expectNoAllocation(t *testing.T, what string, call func() error) {
	t.Helper()
	got := testing.AllocsPerRun(20, func() {
		if err := call(); err != nil {
			t.Fatalf("%s: %v", what, err)
		}
	})
	if got > 0 {
		t.Errorf("%s: %v allocations", what, got)
	}
}

func TestEncodingAllocatesNothing(t *testing.T) {
	room, now := make([]byte, 0, 1<<16), time.Unix(1e9, 1).UTC()
	inAllFormats(t, func(t *testing.T, f format) {
		o := f.options()
		for _, v := range []any{
			&features.Patch{Name: kiln.Some("a"), Age: kiln.Null[int]()},
			&features.Opts{Time: kiln.Some(now), Slice: []kiln.Opt[int]{kiln.Some(1000)}, Map: map[string]kiln.Opt[string]{"k": kiln.Some("v")}},
			&features.HoldsEmbedders{Plain: features.EmbedsOpt{Name: "a"}},
			&features.Times{Unix: now, Nano: now, Date: now, Layout: now, Pointer: &now, Map: map[string]time.Time{"k": now}, Opt: kiln.Some(now)},
			&features.Durations{Text: 90 * time.Minute, Slice: []time.Duration{1500}},
			new(blobsOf(make([]byte, 100))), &features.Blobs{String: []byte("text")},
			&features.NestedBlobs{Array: [2]byte{1}, Levels: []features.Level{1}, Map: map[string]features.Digest{"k": {1}}},
			&features.Open{Rest: map[string]any{"a": 1, "b": "c"}},
			&features.Drawing{Main: &features.Group{Shapes: []features.Shape{circle, features.Label{}}}},
			&features.Route{Via: []features.Point{{X: 1000}}},
		} {
			expectNoAllocation(t, dump(v), func() error {
				_, err := o.Append(room, v)
				return err
			})
		}
	})
}

// decodesWithoutAllocating reads v's encoding into one variable again and again.
func decodesWithoutAllocating[T any](t *testing.T, f format, v T, reset bool) {
	t.Helper()
	c, data, got := codecFor[T](f), f.marshal(t, &v), new(T)
	expectNoAllocation(t, dump(v), func() error {
		if reset {
			*got = *new(T)
		}
		return c.Unmarshal(data, got)
	})
	expectEqual(t, "decoded", *got, v)
}

func TestDecodingScalarsAllocatesNothing(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		day := time.Date(2024, time.March, 9, 0, 0, 0, 0, time.UTC)
		decodesWithoutAllocating(t, f, features.Patch{Name: kiln.Null[string](), Age: kiln.Some(1000)}, true)
		decodesWithoutAllocating(t, f, features.Position{X: 1}, true)
		decodesWithoutAllocating(t, f, features.Times{Unix: day, Date: day}, true)
		decodesWithoutAllocating(t, f, features.Durations{Text: time.Hour}, true)
		decodesWithoutAllocating(t, f, features.Strings{Interned: "interned", Borrowed: "borrowed"}, true)
		decodesWithoutAllocating(t, f, features.Point{X: 1000}, true)
		decodesWithoutAllocating(t, f, features.NestedBlobs{Array: [2]byte{1, 2}, Named: features.Digest{3, 4}}, true)
	})
}

func TestRecycledZeroCopyDecodingAllocatesNothing(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.recycle, f.zeroCopy = true, true
		decodesWithoutAllocating(t, f, features.Reading{
			Sensor: "sensor", Tags: []string{"aa", "bb"}, Samples: []float64{1.5, 2}, Payload: []byte("payload"), Hash: []byte("hash"),
			Owner: &features.Account{Note: "note", Email: new("email")}, Patches: []features.Patch{{Name: kiln.Some("name")}},
			At: time.Unix(1e9, 0).UTC(),
		}, false)
		decodesWithoutAllocating(t, f, features.Reading{Tags: []string{}, Payload: []byte{}}, false)
		decodesWithoutAllocating(t, f, blobsOf([]byte("seven b")), false)
	})
}

// Blocks are shared, so fewer than one is needed for each call.
func TestShareBlocksAllocatesRarely(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.shareBlocks = true
		decodesWithoutAllocating(t, f, features.Reading{Sensor: "sensor", Tags: []string{"aa", "bb"}, Samples: []float64{1.5}}, true)
	})
}
