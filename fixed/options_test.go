package fixed_test

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/test/fixture/journal"
)

func TestOtherFormatsOptionsLoseNothing(t *testing.T) {
	bothWays(t, fixed.Options{}, func(t *testing.T, o fixed.Options) {
		page := journal.Page{Sum: [2]byte{0xab, 0xcd}}
		data, err := o.Marshal(&page)
		if err != nil || !bytes.Equal(data, unhex("00 abcd 00")) {
			t.Fatalf("got %x, %v", data, err)
		}
		var got journal.Page
		if err := o.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, page) {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestOptionsThatALayoutCannotFollowAreErrors(t *testing.T) {
	type open struct {
		Rest map[string]uint8 `kiln:",unknown"`
	}
	type spelt struct {
		Level journal.Level `kiln:",format=text"`
	}
	expectError(t, fixed.For[open](fixed.Options{}).Err(), kiln.KindUnsupported, "has no fixed layout")
	expectError(t, fixed.For[spelt](fixed.Options{}).Err(), kiln.KindUsage, "format=text")
}

func TestElementsBeyondTheLengthStartFromZero(t *testing.T) {
	bothWays(t, fixed.Options{}, func(t *testing.T, o fixed.Options) {
		lines := []journal.Line{{Number: 1, Owner: "Ann"}, {Number: 2, Owner: "Bo"}}
		page := journal.Page{Lines: lines[:1]}
		if err := o.Unmarshal(unhex("00 0000 02 08 09"), &page); err != nil || lines[0] != (journal.Line{Number: 8, Owner: "Ann"}) || lines[1] != (journal.Line{Number: 9}) {
			t.Errorf("got %v, %v", lines, err)
		}
		lines = lines[:0]
		if err := o.Unmarshal(unhex("05"), &lines); err != nil || lines[0] != (journal.Line{Number: 5}) {
			t.Errorf("at the top: got %v, %v", lines, err)
		}
	})
}

func TestStringsCountAgainstMaxMemory(t *testing.T) {
	bothWays(t, fixed.Options{Limits: kiln.Limits{MaxMemory: 2}}, func(t *testing.T, o fixed.Options) {
		expectError(t, o.Unmarshal(unhex("00000001 00 03 616263"), new(journal.Entry)), kiln.KindLimit, "MaxMemory")
	})
}
