package frozen_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/frozen"
	"github.com/kiln/kiln/internal/gen/recipe"
	"github.com/kiln/kiln/internal/gen/report"
	"github.com/kiln/kiln/internal/gen/source"
	"github.com/kiln/kiln/internal/randval"
)

var addMissing = flag.Bool("add", false, "freeze the bytes of the cases that have none yet")

const bytesDir = "testdata/bytes"

// eachCase gives test each case with its frozen bytes.
func eachCase(t *testing.T, test func(t *testing.T, c *frozen.Case, data []byte)) {
	for _, c := range frozen.Cases {
		t.Run(c.Name(), func(t *testing.T) {
			path := filepath.Join(bytesDir, c.File)
			data, err := os.ReadFile(path)
			if errors.Is(err, fs.ErrNotExist) && *addMissing {
				if data, err = c.Way.Append(nil, c.Written); err == nil {
					err = os.WriteFile(path, data, 0o666)
				}
			}
			if err != nil {
				t.Fatalf(`%v; for a new case, run "go run ./internal/freeze"`, err)
			}
			test(t, c, data)
		})
	}
}

func ways(c *frozen.Case) map[string]frozen.Way {
	if c.Engine == nil {
		return map[string]frozen.Way{"frozen code": c.Way}
	}
	return map[string]frozen.Way{"frozen code": c.Way, "the engine": c.Engine}
}

func newValue(c *frozen.Case) any { return reflect.New(reflect.TypeOf(c.Read).Elem()).Interface() }

func TestFrozenCodeIsCurrent(t *testing.T) {
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
	for _, c := range frozen.Cases {
		if !c.Generated() {
			t.Errorf("%s does not run generated code", c.Name())
		}
	}
}

func TestBytesAreWrittenTheSame(t *testing.T) {
	eachCase(t, func(t *testing.T, c *frozen.Case, data []byte) {
		for name, way := range ways(c) {
			if got, err := way.Append(nil, c.Written); err != nil || !bytes.Equal(got, data) {
				t.Errorf("%s (error %v)\n got %q\nwant %q", name, err, got, data)
			}
		}
	})
}

func TestBytesAreReadWhole(t *testing.T) {
	eachCase(t, func(t *testing.T, c *frozen.Case, data []byte) {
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
		t.Fatalf("there are no frozen bytes (%v)", err)
	}
	for _, file := range files {
		if !slices.ContainsFunc(frozen.Cases, func(c *frozen.Case) bool { return c.File == file.Name() }) {
			t.Errorf("no case reads %s", file.Name())
		}
	}
}

// Generated code writes runs of members with one check for room, so it relies on how much the runtime keeps free.
func TestTheBufferMayEndAnywhere(t *testing.T) {
	eachCase(t, func(t *testing.T, c *frozen.Case, data []byte) {
		const guard = 64
		for room := 0; room < len(data)+1024; room += 7 {
			memory := make([]byte, room+guard)
			got, err := c.Way.Append(memory[:0:room], c.Written)
			if err != nil || !bytes.Equal(got, data) || !bytes.Equal(memory[room:], make([]byte, guard)) {
				t.Fatalf("with room for %d bytes: %q (error %v), and after the buffer %q", room, got, err, memory[room:])
			}
		}
	})
}

func TestFrozenCodeAgreesWithTheEngine(t *testing.T) {
	eachCase(t, func(t *testing.T, c *frozen.Case, data []byte) {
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
func expectSameOutput(t *testing.T, c *frozen.Case, value any) {
	t.Helper()
	output, err := c.Way.Append(nil, value)
	other, otherErr := c.Engine.Append(nil, value)
	if (err == nil) != (otherErr == nil) || len(output) != len(other) {
		t.Fatalf("frozen code: %q (error %v)\n the engine: %q (error %v)", output, err, other, otherErr)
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

// expectSameValue has the frozen code read one input and the engine another.
func expectSameValue(t *testing.T, c *frozen.Case, input, other []byte) {
	t.Helper()
	got, want, again := newValue(c), newValue(c), newValue(c)
	err, wantErr := c.Way.Unmarshal(input, got), c.Engine.Unmarshal(other, want)
	c.Engine.Unmarshal(other, again)
	hasNaN := !reflect.DeepEqual(want, again)
	if bytes.Equal(input, other) && fmt.Sprint(err) != fmt.Sprint(wantErr) || !hasNaN && !reflect.DeepEqual(got, want) {
		t.Fatalf("%q\nfrozen code: %+v (error %v)\n the engine: %+v (error %v)", input, got, err, want, wantErr)
	}
}

// "kiln gen ./..." redoes old output from its directives and the command in its header.
func TestTheToolReadsFrozenSourcesAndHeaders(t *testing.T) {
	paths, _ := filepath.Glob("testdata/v*/*/*.go")
	outputs := 0
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.HasPrefix(text, []byte("// Code generated")) {
			continue
		}
		outputs++
		if _, err := recipe.ParseHeader(text); err != nil || !recipe.IsOutput(filepath.Base(path), text) {
			t.Errorf("%s is not taken for Kiln's output (error %v)", path, err)
		}
		var log report.Log
		if _, err := source.NewParser().Folder(filepath.Dir(path), &log); err != nil || log.Failed() {
			t.Errorf("%s: %v %v", filepath.Dir(path), err, log.Messages())
		}
	}
	if outputs == 0 {
		t.Error("there is no frozen output")
	}
}
