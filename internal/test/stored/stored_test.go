package stored_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/stored"
	"github.com/kiln/kiln/internal/tool/randval"
)

const bytesDir = "testdata/bytes"

// eachCase gives test each case with its stored bytes.
func eachCase(t *testing.T, test func(t *testing.T, c *stored.Case, data []byte)) {
	for _, c := range stored.Cases {
		t.Run(c.File, func(t *testing.T) {
			data, err := os.ReadFile(filepath.Join(bytesDir, c.File))
			if err != nil {
				t.Fatal(err)
			}
			test(t, c, data)
		})
	}
}

func ways(c *stored.Case) map[string]stored.Way {
	if c.Engine == nil {
		return map[string]stored.Way{"generated code": c.Way}
	}
	return map[string]stored.Way{"generated code": c.Way, "the engine": c.Engine}
}

func newValue(c *stored.Case) any { return reflect.New(reflect.TypeOf(c.Read).Elem()).Interface() }

func TestGeneratedCodeIsCurrent(t *testing.T) {
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
	for _, c := range stored.Cases {
		if !c.Generated() {
			t.Errorf("%s does not run generated code", c.File)
		}
	}
}

func TestBytesAreWrittenTheSame(t *testing.T) {
	eachCase(t, func(t *testing.T, c *stored.Case, data []byte) {
		if c.Superseded {
			return
		}
		for name, way := range ways(c) {
			if got, err := way.Append(nil, c.Written); err != nil || !bytes.Equal(got, data) {
				t.Errorf("%s (error %v)\n got %q\nwant %q", name, err, got, data)
			}
		}
	})
}

func TestBytesAreReadWhole(t *testing.T) {
	eachCase(t, func(t *testing.T, c *stored.Case, data []byte) {
		for name, way := range ways(c) {
			got := newValue(c)
			if err := way.Unmarshal(data, got); err != nil || !reflect.DeepEqual(got, c.Read) {
				t.Errorf("%s (error %v)\n got %+v\nwant %+v", name, err, got, c.Read)
			}
		}
	})
}

func TestEveryFileHasACase(t *testing.T) {
	files, err := os.ReadDir(bytesDir)
	if len(files) == 0 {
		t.Fatalf("there are no stored bytes (%v)", err)
	}
	for _, file := range files {
		if !slices.ContainsFunc(stored.Cases, func(c *stored.Case) bool { return c.File == file.Name() }) {
			t.Errorf("no case reads %s", file.Name())
		}
	}
}

// Generated code writes runs of members with one check for room, so it relies on how much the runtime keeps free.
func TestTheBufferMayEndAnywhere(t *testing.T) {
	eachCase(t, func(t *testing.T, c *stored.Case, _ []byte) {
		const guard = 64
		data, err := c.Way.Append(nil, c.Written)
		if err != nil {
			t.Skipf("the value is no longer written: %v", err)
		}
		for room := 0; room < len(data)+1024; room += 7 {
			memory := make([]byte, room+guard)
			got, err := c.Way.Append(memory[:0:room], c.Written)
			if err != nil || !bytes.Equal(got, data) || !bytes.Equal(memory[room:], make([]byte, guard)) {
				t.Fatalf("with room for %d bytes: %q (error %v), and after the buffer %q", room, got, err, memory[room:])
			}
		}
	})
}

func TestGeneratedCodeAgreesWithTheEngine(t *testing.T) {
	eachCase(t, func(t *testing.T, c *stored.Case, data []byte) {
		for seed := range uint64(40) {
			input := damaged(data, seed)
			if c.Engine == nil { // then it must at least return
				c.Way.Unmarshal(input, newValue(c))
				continue
			}
			expectSameValue(t, c, input, input)

			value := newValue(c)
			randval.New(seed).Fill(value)
			if seed%2 == 1 { // without an address, which hides some methods
				value = reflect.ValueOf(value).Elem().Interface()
			}
			expectSameOutput(t, c, value)
		}
	})
}

// expectSameOutput compares outputs by their length and by what they decode to, since the order of a map's entries is free.
func expectSameOutput(t *testing.T, c *stored.Case, value any) {
	t.Helper()
	output, err := c.Way.Append(nil, value)
	other, otherErr := c.Engine.Append(nil, value)
	if (err == nil) != (otherErr == nil) || len(output) != len(other) {
		t.Fatalf("generated code: %q (error %v)\n    the engine: %q (error %v)", output, err, other, otherErr)
	}
	expectSameValue(t, c, output, other)
}

// damaged cuts data off, or changes one of its bytes.
func damaged(data []byte, seed uint64) []byte {
	r := rand.New(rand.NewPCG(seed, 0))
	at := r.IntN(len(data))
	if seed%4 == 0 {
		return data[:at]
	}
	changed := bytes.Clone(data)
	changed[at] = data[r.IntN(len(data))]
	return changed
}

// expectSameValue has the generated code read one input and the engine another.
func expectSameValue(t *testing.T, c *stored.Case, input, other []byte) {
	t.Helper()
	got, want, again := newValue(c), newValue(c), newValue(c)
	err, wantErr := c.Way.Unmarshal(input, got), c.Engine.Unmarshal(other, want)
	c.Engine.Unmarshal(other, again)
	hasNaN := !reflect.DeepEqual(want, again)
	if bytes.Equal(input, other) && fmt.Sprint(err) != fmt.Sprint(wantErr) || !hasNaN && !reflect.DeepEqual(got, want) {
		t.Fatalf("%q\ngenerated code: %+v (error %v)\n    the engine: %+v (error %v)", input, got, err, want, wantErr)
	}
}
