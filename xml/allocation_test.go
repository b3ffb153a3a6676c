//go:build !race && !purego

// The race detector makes sync.Pool drop items at random, and purego copies what it cannot alias.

package xml_test

import (
	"reflect"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/xml"
)

func expectAllocations(t *testing.T, want float64, what any, call func() error) {
	t.Helper()
	got := testing.AllocsPerRun(5, func() {
		if err := call(); err != nil {
			t.Fatalf("%T: %v", what, err)
		}
	})
	if got > want {
		t.Errorf("%T: %v allocations, want %v", what, got, want)
	}
}

func TestAppendWithRoomAllocatesNothing(t *testing.T) {
	room := make([]byte, 0, 1<<20)
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		for _, v := range []any{markup.Feed{}, markup.Scalars{}, markup.ScalarAttrs{}, markup.Containers{}, markup.Names{}, markup.Paths{}, markup.Mixed{}} {
			pointer := random(reflect.TypeOf(v), 2, false)
			for _, o.Indent = range []string{"", "\t"} {
				expectAllocations(t, 0, v, func() error { _, err := o.Append(room, pointer); return err })
			}
		}
	})
}

func TestDecodingNumbersAllocatesNothing(t *testing.T) {
	data := []byte(xml.Header + `<a xmlns="urn:a" xmlns:n="urn:n"><Int>-1</Int><n:Float64> 2.5 </n:Float64><Bool>true</Bool><other b="c"/></a>`)
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		codec, v := xml.For[markup.Scalars](o), new(markup.Scalars)
		expectAllocations(t, 0, v, func() error { *v = markup.Scalars{}; return codec.Unmarshal(data, v) })
	})
}
