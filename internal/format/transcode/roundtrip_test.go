package transcode_test

import (
	"bytes"
	stdjson "encoding/json"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	kilnbinc "github.com/kiln/kiln/binc"
	kilncbor "github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/transcode"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/internal/test/shareddata"
	"github.com/kiln/kiln/internal/tool/randval"
	kilnmsgpack "github.com/kiln/kiln/msgpack"
	kilnsimple "github.com/kiln/kiln/simple"
)

var formats = []*format.Format{json, msgpack, cbor, binc, simple}

// A conversion between binary formats gives the bytes that the target's own encoder does.
func TestSeededValues(t *testing.T) {
	type record struct {
		Signed   []int64
		Unsigned []uint64
		Floats   []float64
		Text     string
		Data     []byte
		Times    []time.Time
		Flags    [][]*bool
		Inner    *record
	}
	marshal := map[*format.Format]func(any) ([]byte, error){
		msgpack: kilnmsgpack.Marshal, cbor: kilncbor.Marshal, binc: kilnbinc.Marshal, simple: kilnsimple.Marshal,
	}
	for seed := range rounds.Of[uint64](200) {
		var r record
		randval.New(seed).Fill(&r)
		for part := &r; part != nil; part = part.Inner {
			for i, instant := range part.Times {
				part.Times[i] = instant.UTC().Add(7) // some formats write the zero time as null
			}
		}
		for _, from := range format.All {
			for _, to := range format.All {
				input, _ := marshal[from](&r)
				want, _ := marshal[to](&r)
				if got, err := convert(from, to, 0, input); err != nil || len(got) == 0 || !bytes.Equal(got, want) {
					t.Fatalf("seed %d, %s to %s:\n got %x, %v\nwant %x", seed, from.Name(), to.Name(), got, err, want)
				}
			}
		}
	}
}

func readShared(t *testing.T, name string, v any) {
	t.Helper()
	data, err := os.ReadFile(shareddata.Path(t, name))
	if err == nil {
		err = stdjson.Unmarshal(data, v)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func sameJSON(a, b []byte) bool {
	var x, y any
	return stdjson.Unmarshal(a, &x) == nil && stdjson.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}

func TestCorpusThroughEveryFormat(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(shareddata.Path(t, "corpus"), "*.json"))
	if len(files) == 0 {
		t.Fatal("the corpus is empty")
	}
	for _, file := range files {
		original, err := os.ReadFile(file)
		data := original
		for i := 0; i < len(formats) && err == nil; i++ {
			data, err = convert(formats[i], formats[(i+1)%len(formats)], 0, data)
		}
		if err != nil || !sameJSON(original, data) {
			t.Errorf("%s has changed: %v", filepath.Base(file), err)
		}
	}
}

func TestCBORExamples(t *testing.T) {
	var examples []struct {
		Hex     string
		Decoded stdjson.RawMessage
	}
	readShared(t, "cbor/appendix_a.json", &examples)
	for _, example := range examples {
		if example.Decoded == nil {
			continue
		}
		if got, err := convert(cbor, json, 0, spelt(t, cbor, example.Hex)); err != nil || !sameJSON(got, example.Decoded) {
			t.Errorf("%s: got %s, %v; want %s", example.Hex, got, err, example.Decoded)
		}
	}
}

// Whatever comes out must be well formed.
func FuzzStream(f *testing.F) {
	for from, input := range []string{`[{"a":1.5e3},"\n"] 2`, "\x92\x81\x01\xd4\x07\x2a\xa1\xff", "\x9f\xc1\x01\xd8\x20\x7f\x61a\xff\xff", "\x75\xb4\x01\x02ab\x81\x00", "\xe9\x01\x0c\x01"} {
		f.Add(uint8(from), []byte(input))
	}
	for from, to := range formats {
		const document = `{"id":-300,"text":"more than sixty-four bytes, so that vectors are used: é語\n\"","list":[1.5,1e300,18446744073709551615,null,true,{"a":[]}]}`
		input, _ := convert(json, to, 0, []byte(document))
		f.Add(uint8(from), input)
	}
	for _, depth := range []int{3000, 12000} { // whose errors have long paths
		f.Add(uint8(0), bytes.Repeat([]byte("["), depth))
		f.Add(uint8(1), bytes.Repeat([]byte{0x91}, depth))
	}
	w := fuzzing.NewWatcher(f)
	f.Fuzz(func(t *testing.T, which uint8, input []byte) {
		from := formats[int(which)%len(formats)]
		for _, to := range formats {
			w.Decode(t, input, reflect.TypeFor[any](), func(data []byte, _ any) error {
				return transcode.Stream(io.Discard, bytes.NewReader(data), transcode.Options{From: from, To: to, Allowed: transcode.AnyLoss})
			})
			out, err := convert(from, to, transcode.AnyLoss, input)
			fuzzing.Record(t, out, err)
			if err != nil {
				continue
			}
			if _, err := convert(to, to, transcode.AnyLoss, out); err != nil {
				t.Errorf("%s output %x: %v", transcode.Name(to), out, err)
			}
		}
	})
}
