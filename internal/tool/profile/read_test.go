package profile

import (
	"bytes"
	"compress/gzip"
	"io"
	"math"
	runtimepprof "runtime/pprof"
	"strings"
	"testing"
	"unicode/utf16"

	pprof "github.com/google/pprof/profile"
)

func written(tb testing.TB, write func(io.Writer) error) []byte {
	tb.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		tb.Fatal(err)
	}
	return out.Bytes()
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	w.Write(data)
	w.Close()
	return out.Bytes()
}

var oneCall = stack{3, "main.f > encoding/json.Marshal"}

func TestCompressionMakesNoDifference(t *testing.T) {
	plain := written(t, cpuProfile(oneCall).WriteUncompressed)
	for layers, data := range [][]byte{plain, gzipped(plain), gzipped(gzipped(plain))} {
		if r := mustRead(t, data, false); r.Samples != 3 || r.Serialization() != (Cost{Encoding: r.Total}) {
			t.Errorf("%d layers: got %+v", layers, r)
		}
	}
}

func TestWrongFilesAreNamed(t *testing.T) {
	lookup := func(name string, debug int) []byte {
		return written(t, func(w io.Writer) error { return runtimepprof.Lookup(name).WriteTo(w, debug) })
	}
	changed := func(change func(*pprof.Profile)) []byte {
		p := cpuProfile(oneCall, oneCall)
		change(p)
		return written(t, p.Write)
	}
	good := changed(func(*pprof.Profile) {})
	wide := []byte("\xff\xfe")
	for _, unit := range utf16.Encode([]rune(string(good))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	badSum := bytes.Clone(good)
	badSum[len(badSum)-6]++

	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "it is empty"},
		{[]byte("404 page not found\r\n"), `not a pprof profile: it starts with "404 page not found"`},
		{gzipped([]byte(`{"id":1}`)), `it starts with "{\"id\":1}"`},
		{[]byte("<html>"), "a web page"},
		{[]byte("go 1.26 trace\x00\x00\x00"), "an execution trace"},
		{[]byte("\x7fELF\x02"), "it is a program"},
		{[]byte("mode: set\n"), "coverage"},
		{wide, "saved as text"},
		{[]byte(strings.ToValidUTF8(string(good), "\ufffd")), "saved as text"},
		{badSum, "damaged"},
		{lookup("allocs", 1), "without debug=1"},
		{lookup("goroutine", 2), "lists goroutines"},
		{lookup("goroutine", 0), `a profile of "goroutine"`},
		{lookup("mutex", 0), "a block or mutex profile"},
		{changed(func(p *pprof.Profile) { p.Sample = nil }), "no samples"},
		{changed(func(p *pprof.Profile) { p.Sample[0].Value[1] = -1 }), "the difference of two"},
		{changed(func(p *pprof.Profile) { p.Sample[0].Value[1] = math.MaxInt64 }), "overflow"},
		{changed(func(p *pprof.Profile) { p.Sample[0].Value = nil }), "damaged"},
		{changed(func(p *pprof.Profile) {
			p.Function = nil
			for _, location := range p.Location {
				location.Line = nil
			}
		}), "names no functions"},
	} {
		if _, err := Read(bytes.NewReader(c.data), false); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.20q: got error %v, want %q", c.data, err, c.want)
		}
	}
	if _, err := Read(bytes.NewReader(good), true); err == nil || !strings.Contains(err.Error(), "counts no objects") {
		t.Errorf("objects of a CPU profile: got error %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(written(f, cpuProfile(oneCall, stack{1, "a.b.func1 in a/b.go > encoding/gob.Decode > a.T.GobDecode"}).WriteUncompressed))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := Read(bytes.NewReader(data), false)
		if err != nil {
			return
		}
		if counted := r.Serialization().Sum() + r.Transfer + r.Collector; counted > r.Total {
			t.Errorf("counted %d of %d", counted, r.Total)
		}
		if out := written(t, func(w io.Writer) error { return r.Print(w, 1) }); bytes.ContainsRune(out, '\x1b') {
			t.Errorf("the report holds an escape: %q", out)
		}
	})
}
