package interop

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/shareddata"
	"github.com/kiln/kiln/interop/shape"
	"github.com/kiln/kiln/msgpack"
)

// reshaped lists the families whose tags make the encoding differ from a map
// of their fields, so that Python's description cannot be Go's.
var reshaped = []string{"Sparse", "Tuple", "Numbered", "Embedding", "Route"}

func TestPython(t *testing.T) {
	microseconds := []adjustment{timesInWhole(time.Microsecond)} // all that a datetime holds
	for _, c := range []struct {
		format      string
		kiln        library
		detail      detail
		adjustments []adjustment
	}{
		{"msgpack", msgpack.Options{Extensions: codeAsBytes}, detail{}, nil},
		{"cbor", cbor.Options{Extensions: codeAsText}, detail{zones: true}, microseconds},
	} {
		for _, r := range routes {
			t.Run(c.format+"/"+r.name, func(t *testing.T) {
				t.Parallel()
				ours := on(r, c.kiln)
				var values []any
				var names []string
				for _, f := range append([]family{extensionFamily}, families...) {
					for _, v := range adjusted(f.values(), c.adjustments...) {
						values, names = append(values, v), append(names, f.name)
					}
				}
				for i, a := range askPython(t, c.format, ours, values) {
					what, want := fmt.Sprintf("message %d, a %s", i, names[i]), c.detail.describe(values[i])
					if !slices.Contains(reshaped, names[i]) {
						requireSame(t, what+", read by Python", a.description, want)
					}
					got := mustUnmarshal(t, ours, a.encoding, newLike(values[i]))
					requireSame(t, what+", written by Python", c.detail.describe(got), want)
				}
			})
		}
	}
}

func TestPythonSeesTagsAndExtensions(t *testing.T) {
	values := []any{
		&shape.Sparse{Int: 1, List: []string{}},
		&shape.Tuple{ID: 1, Name: "a"},
		&shape.Numbered{ID: 5, Name: "a"},
		&shape.Embedding{Base: shape.Base{ID: 1, Hidden: "a"}, Hidden: 2},
		new(shape.Code("")),
	}
	want := []string{
		`{"int":1 "kept":0}`,
		`[1 "a" float(0000000000000000) nil]`,
		`{-3:false 1000:nil 1:5 2:"a"}`,
		`{"first":"" "hidden":2 "id":1}`,
		`extension(99 bytes())`,
	}
	for format, options := range map[string]library{"msgpack": msgpack.Options{Extensions: codeAsBytes}, "cbor": cbor.Options{Extensions: codeAsBytes}} {
		for _, r := range routes {
			for i, a := range askPython(t, format, on(r, options), values) {
				requireSame(t, format+", "+r.name, a.description, want[i])
			}
		}
	}
}

// An answer is what Python made of one message.
type answer struct {
	encoding    []byte
	description string
}

func askPython(t *testing.T, format string, writer library, values []any) []answer {
	t.Helper()
	var input, problems bytes.Buffer
	command := exec.CommandContext(t.Context(), shareddata.Python(t), "python/echo.py", format)
	command.Stdin, command.Stderr = &input, &problems
	for _, v := range values {
		fmt.Fprintf(&input, "%x\n", mustMarshal(t, writer, v))
	}
	output, err := command.Output()
	if err != nil {
		t.Fatalf("Python, at message %d: %v\n%s", bytes.Count(output, []byte("\n")), err, &problems)
	}
	var answers []answer
	for line := range strings.Lines(string(output)) {
		digits, description, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		encoding, err := hex.DecodeString(digits)
		if err != nil {
			t.Fatal(err)
		}
		answers = append(answers, answer{encoding, description})
	}
	if len(answers) != len(values) {
		t.Fatalf("Python answered %d of %d messages", len(answers), len(values))
	}
	return answers
}
