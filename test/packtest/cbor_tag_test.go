package packtest

import (
	"bytes"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
	"github.com/kiln/kiln/internal/test/fixture/tagged"
)

func wantMessage(t *testing.T, err *kiln.Error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err.Err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error %v lacks %q", err.Err, part)
		}
	}
}

func TestLabelsAreDropped(t *testing.T) {
	inCBOR.onBothPaths(t, func(t *testing.T, s subject) {
		for _, tag := range []int64{32, 33, 35, 36, 39, 266, 1004, 28, 256, 55799} {
			s.reads(t, s.object("S", s.ext(tag, "a")), packed.Payload{S: "a"})
		}
		for _, tag := range []int64{21, 22, 23, 24, 37, 52, 54, 64, 260} {
			s.reads(t, s.object("B", s.ext(tag, []byte{1})), packed.Payload{B: []byte{1}})
		}
		for _, tag := range []int64{18, 28, 41, 258} {
			s.reads(t, s.object("N", s.ext(tag, []int{1})), packed.Lists{N: []int{1}})
		}
		for _, tag := range []int64{259, 1234} {
			s.reads(t, s.ext(tag, s.object("N", 1)), fixture.Record{N: 1})
		}
		s.reads(t, s.ext(61, s.ext(18, s.array(1, "a"))), packed.Row{ID: 1, Name: "a"})
		s.reads(t, s.object(s.ext(28, "N"), s.ext(1, 5)), fixture.Record{N: 5})
		s.reads(t, s.object("T", s.ext(28, s.ext(1001, s.object(1, 1700000000)))), packed.Stamp{T: moment})
	})
}

func TestTagsThatChangeAValueAreRefused(t *testing.T) {
	inCBOR.onBothPaths(t, func(t *testing.T, s subject) {
		pair := s.array(-2, 27315)
		for _, tag := range []int64{4, 5, 30, 38, 40, 52, 264, 1234, 43000} {
			for _, pointer := range []any{new([]float64), new([2]int), new(fixture.List), new([]any), new(packed.Row), new(big.Int), new(float64)} {
				wantMessage(t, s.cannotRead(t, s.ext(tag, pair), pointer, kiln.KindTypeMismatch), "cannot be dropped", "kiln.Ext")
			}
			s.readsAny(t, s.ext(tag, pair), cbor.Tag{Number: uint64(tag), Content: []any{int64(-2), int64(27315)}})
		}
		for _, value := range []encoded{s.ext(100, 5), s.ext(1234, 5), s.ext(28, s.ext(1234, 5)), s.ext(1234, s.ext(28, 5)), s.ext(32, 5)} {
			var got fixture.Record
			wantPlace(t, s.cannotRead(t, s.object("N", value, "S", "a"), &got, kiln.KindTypeMismatch), "N", 3)
			wantSame(t, got, fixture.Record{S: "a"})
		}
		for _, value := range []encoded{s.ext(69, []byte{1, 0}), s.ext(72, []byte{0xff}), s.ext(33, "aGk"), s.ext(34, "aGk=")} {
			s.cannotRead(t, s.object("B", value), new(packed.Payload), kiln.KindTypeMismatch)
		}
		s.cannotRead(t, s.ext(1002, s.object(1, 60)), new(packed.Numbered), kiln.KindTypeMismatch)
		s.cannotRead(t, s.object("Next", s.ext(28, nil)), new(fixture.Linked), kiln.KindTypeMismatch)
	})
}

func TestReferencesAreRefused(t *testing.T) {
	inCBOR.onBothPaths(t, func(t *testing.T, s subject) {
		err := s.cannotRead(t, s.object("N", s.array(s.ext(28, 500), s.ext(29, 0))), new(packed.Lists), kiln.KindTypeMismatch)
		wantMessage(t, err, "N[1]", "refers to an earlier value")
		data := s.ext(256, s.array(s.object("name", "a"), s.object(s.ext(25, 0), "b")))
		for _, pointer := range []any{new([]tagged.User), new([]map[string]string), new([]packed.Numbered)} {
			wantMessage(t, s.cannotRead(t, data, pointer, kiln.KindTypeMismatch), "tag 25")
		}
	})
}

func TestElementsDropOnlyLabels(t *testing.T) {
	for tag, want := range map[int64][]int{258: {-2, 27315}, 4: nil} {
		var got []int
		var failure error
		for n, err := range cbor.Elements[int](bytes.NewReader(inCBOR.ext(tag, []int{-2, 27315}))) {
			failure = err
			if err == nil {
				got = append(got, n)
			}
		}
		wantSame(t, got, want)
		if (failure == nil) != (want != nil) {
			t.Errorf("behind tag %d, the error is %v", tag, failure)
		}
	}
}

func TestANumberIsATimeOnlyWithAUnit(t *testing.T) {
	inCBOR.onBothPaths(t, func(t *testing.T, s subject) {
		for _, number := range []any{int64(1709985600000), 1700000000, -1, 1.5, s.ext(28, 1)} {
			wantMessage(t, s.cannotRead(t, s.object("T", number), new(packed.Stamp), kiln.KindTypeMismatch), "format=unix")
		}
		s.reads(t, s.object("T", int64(1709985600000)), tagged.Counted{T: time.UnixMilli(1709985600000).UTC()})
		s.reads(t, s.object("T", s.ext(1, 1700000000)), tagged.Counted{T: moment})
		s.cannotRead(t, s.object("T", s.ext(100, 19000)), new(tagged.Counted), kiln.KindTypeMismatch)
	})
}
