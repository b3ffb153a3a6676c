package harness

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unsafe"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/bench/workload"
)

func TestWrongResultsAreRefused(t *testing.T) {
	writes := func(text string) func(any) ([]byte, error) {
		return func(any) ([]byte, error) { return []byte(text), nil }
	}
	// decodesThen decodes rightly, and then tampers.
	decodesThen := func(tamper func([]byte, *workload.ColorGroup)) func([]byte, any) error {
		return func(data []byte, v any) error {
			err := json.Unmarshal(data, v)
			tamper(data, v.(*workload.ColorGroup))
			return err
		}
	}
	const reordered = `{"Name":"Reds","ID":1,"Colors":["Crimson","Red","Ruby","Maroon"]}`

	for _, c := range []struct {
		name string
		Contestant
		direction result.Direction
		want      string // in the error; empty for none
	}{
		{"other bytes", Contestant{Marshal: writes(reordered)}, result.Encode, "at byte 2"},
		{"another line", Contestant{Reuse: func([]byte, any) ([]byte, error) { return []byte(reordered + "\n"), nil }}, result.Append, "at byte 2"},
		{"own bytes", Contestant{Marshal: writes(reordered), OwnBytes: true}, result.Encode, ""},
		{"lost member", Contestant{Marshal: writes(`{"ID":1}`), OwnBytes: true}, result.Encode, "another value"},
		{"cut off", Contestant{Marshal: writes(`{"ID":1`), OwnBytes: true}, result.Encode, "does not read back"},
		{"other value", Contestant{Unmarshal: decodesThen(func(_ []byte, g *workload.ColorGroup) { g.ID++ })}, result.Decode, "differs"},
		{"scribbles", Contestant{Unmarshal: decodesThen(func(data []byte, _ *workload.ColorGroup) { data[0]++ })}, result.Decode, "changes its input"},
		{"borrows", Contestant{Unmarshal: decodesThen(func(data []byte, g *workload.ColorGroup) {
			g.Name = unsafe.String(&data[bytes.Index(data, []byte(g.Name))], len(g.Name))
		})}, result.Decode, "differs"},
	} {
		s, err := loadSample(workload.Corpus[0], []Contestant{c.Contestant})
		if err != nil {
			t.Fatal(err)
		}
		c.Format = JSON
		_, err = c.prepare(c.direction, s)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got error %v, want %q", c.name, err, c.want)
		}
	}
}

func TestEveryMessageIsCheckedAndRun(t *testing.T) {
	type number struct{ N int }
	n := 0
	w := workload.Define[number, number]("numbers", workload.Seeded(3, func(*rand.Rand) number { n++; return number{n} }))
	var read []string
	c := Contestant{Entrant: result.Entrant{Format: JSON}, Unmarshal: func(data []byte, v any) error {
		read = append(read, string(data))
		return json.Unmarshal(data, v)
	}}
	s, err := loadSample(w, []Contestant{c})
	if err != nil {
		t.Fatal(err)
	}
	trial, err := c.prepare(result.Decode, s)
	if err != nil {
		t.Fatal(err)
	}
	read = nil
	const want = `{"N":1}{"N":2}{"N":3}`
	if err := trial.run(); err != nil || strings.Join(read, "") != want || trial.size != len(want) {
		t.Errorf("a run of %d bytes read %s, with error %v", trial.size, read, err)
	}

	c.Unmarshal = func(data []byte, v any) error {
		return json.Unmarshal(bytes.ReplaceAll(data, []byte("3"), []byte("4")), v)
	}
	if _, err := c.prepare(result.Decode, s); err == nil || !strings.Contains(err.Error(), "document 3 of 3") {
		t.Errorf("a wrong last message: got error %v", err)
	}
}
