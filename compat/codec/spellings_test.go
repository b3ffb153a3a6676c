package codec_test

import (
	"slices"
	"testing"
	"time"

	"github.com/kiln/kiln/compat/codec"
)

func TestATimestampInAStringIsRead(t *testing.T) {
	for text, want := range map[string]time.Time{
		"a4 6553f100":                          time.Unix(1700000000, 0),
		"a4 4e554c4c":                          time.Unix(0x4e554c4c, 0), // which spells NULL
		"c404 6553f100":                        time.Unix(1700000000, 0),
		"a8 00000004 6553f100":                 time.Unix(1700000000, 1),
		"ac 00000001 ffffffffffffffff":         time.Unix(-1, 1),
		"af 01 0000000edce5e800 00000000 ffff": time.Unix(1700000000, 0),
	} {
		var got time.Time
		if err := decode(new(codec.MsgpackHandle), unhex(t, text), &got); err != nil || !got.Equal(want) {
			t.Errorf("%s is read as %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestAnArrayOfAnyLengthFillsAStruct(t *testing.T) {
	type pair struct{ A, B int }
	eachHandle(t, codec.BasicHandle{}, func(t *testing.T, h codec.Handle) {
		for want, elements := range map[pair][]int{{7, 0}: {7}, {7, 8}: {7, 8, 9}} {
			var got pair
			if err := decode(h, mustEncode(t, h, elements), &got); err != nil || got != want {
				t.Errorf("%v is read as %v, %v", elements, got, err)
			}
		}
	})
}

func TestATagThatChangesAValueIsSkippedOnlyOnRequest(t *testing.T) {
	fraction := unhex(t, "c4 82 21 196ab3")
	var got []int
	wantError(t, decode(new(codec.CborHandle), fraction, &got), "tag 4")
	if err := decode(&codec.CborHandle{SkipUnexpectedTags: true}, fraction, &got); err != nil || !slices.Equal(got, []int{-2, 27315}) {
		t.Errorf("got %v, %v", got, err)
	}
}
