package harness

import (
	"bytes"
	"strings"
	"testing"
	"unsafe"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/msgpack"
)

func TestWrongRoundTripsAreRefused(t *testing.T) {
	s, err := loadSample(workload.Corpus[0], []Contestant{{}})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name   string
		tamper func([]byte, *workload.ColorGroup)
		want   string
	}{
		{"other number", func(_ []byte, g *workload.ColorGroup) { g.ID++ }, "another value"},
		{"lost element", func(_ []byte, g *workload.ColorGroup) { g.Colors = g.Colors[:3] }, "another value"},
		{"scribbles", func(data []byte, _ *workload.ColorGroup) { data[0]++ }, "changes its input"},
		{"borrows", func(data []byte, g *workload.ColorGroup) {
			g.Name = unsafe.String(&data[bytes.Index(data, []byte(g.Name))], len(g.Name))
		}, "another value"},
	} {
		faulty := Contestant{Marshal: msgpack.Marshal, Reuse: msgpack.Append, Unmarshal: func(data []byte, v any) error {
			err := msgpack.Unmarshal(data, v)
			c.tamper(data, v.(*workload.ColorGroup))
			return err
		}}
		for _, d := range []result.Direction{result.Decode, result.Encode, result.Append} {
			if _, err := faulty.prepare(d, s); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s, %s: got error %v, want %q", c.name, d, err, c.want)
			}
		}
	}

	var kept []byte
	hoarder := Contestant{Unmarshal: msgpack.Unmarshal, Reuse: func(_ []byte, v any) (_ []byte, err error) {
		kept, err = msgpack.Append(kept, v)
		return kept, err
	}}
	if _, err := hoarder.prepare(result.Append, s); err == nil || !strings.Contains(err.Error(), "and then") {
		t.Errorf("a buffer that is never emptied: got error %v", err)
	}
}

func TestTheSenderWritesWhatIsDecoded(t *testing.T) {
	type name struct{ Name string }
	w := workload.SentAs[workload.ColorGroup](workload.Define[name, name]("name", workload.Corpus[0].Documents))
	c := Contestant{Marshal: msgpack.Marshal, Unmarshal: msgpack.Unmarshal}
	s, err := loadSample(w, []Contestant{c})
	if err != nil {
		t.Fatal(err)
	}
	const wholeGroup = 47
	if trial, err := c.prepare(result.Decode, s); err != nil || trial.size != wholeGroup {
		t.Errorf("got %d bytes and error %v, want %d", trial.size, err, wholeGroup)
	}
}
