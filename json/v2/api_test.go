//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"bytes"
	v1 "encoding/json"
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/strict"
	"github.com/kiln/kiln/json/v2"
)

// declared returns the names that go doc lists for a package, of those that match a pattern.
func declared(t *testing.T, pkg, pattern string) (names []string) {
	t.Helper()
	listing, err := exec.Command("go", "doc", "-short", pkg).Output()
	if err != nil {
		t.Skipf("go doc cannot be run: %v", err)
	}
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(listing, -1) {
		names = append(names, string(match[1]))
	}
	if len(names) == 0 {
		t.Fatalf("go doc lists nothing for %s", pkg)
	}
	return names
}

func TestTheStandardAPIIsWhole(t *testing.T) {
	const name = `(?m)^\s*(?:func|type|var) (\w+)`
	own := declared(t, ".", name)
	for _, standard := range declared(t, "encoding/json/v2", name) {
		if !slices.Contains(own, standard) {
			t.Errorf("%s is missing", standard)
		}
	}
}

// An option that a later Go release adds must be sorted into internal/format/json/v2/options.go, or it would be ignored.
func TestNoOptionIsNew(t *testing.T) {
	for pkg, want := range map[string]int{"encoding/json/v2": 9, "encoding/json/jsontext": 13, "encoding/json": 12} {
		if names := declared(t, pkg, `func (\w+)\(\w+ [^.)]+\) Options`); len(names) != want {
			t.Errorf("%s has %d options, and had %d: %v", pkg, len(names), want, names)
		}
	}
}

func TestGeneratedTellsTheTruth(t *testing.T) {
	type unmarked struct{ A int }
	for name, c := range map[string]struct{ got, want bool }{
		"defaults":       {json.For[strict.Message]().Generated(), true},
		"common options": {json.For[strict.Message](json.Deterministic(true), jsontext.WithIndent(" "), json.DefaultOptionsV2()).Generated(), true},
		"no code":        {json.For[unmarked]().Generated(), false},
		"engine only":    {json.For[strict.Message](json.OmitZeroStructFields(true)).Generated(), false},
		"other dialect":  {json.For[strict.Message]().WithDialect(kiln.Dialect{Naming: kiln.SnakeCase}).Generated(), false},
		"standard":       {json.For[strict.Message](json.StringifyNumbers(true)).Generated(), false},
		"version 1":      {json.For[strict.Message](v1.DefaultOptionsV1()).Generated(), false},
	} {
		if c.got != c.want {
			t.Errorf("%s: Generated is %t", name, c.got)
		}
	}
}

func TestErrFindsMistakesBeforeACall(t *testing.T) {
	type misspelt struct {
		//lint:ignore SA5008 the mistake is what is tested
		A int `json:"a,omitEmpty"`
	}
	type badKilnTag struct {
		A int `kiln:",requird"`
	}
	for want, err := range map[string]error{
		"specify `omitempty`":       json.For[[]misspelt]().Err(),
		`did you mean "required"`:   json.For[badKilnTag]().Err(),
		"no default representation": json.For[strict.Spans]().Err(),
		"chan int":                  json.For[map[string]chan int]().Err(),
		"MaxDepth":                  json.For[int]().WithLimits(kiln.Limits{MaxDepth: -1}).Err(),
		"StringifyNumbers":          json.For[strict.Patch](json.StringifyNumbers(true)).Err(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if err := json.For[strict.Spans](v1.FormatDurationAsNano(true)).Err(); err != nil {
		t.Error(err)
	}
}

func TestAppendDoesNotAllocate(t *testing.T) {
	value := strict.Everything{Messages: []strict.Message{{Text: "hello", At: time.Unix(1, 0).UTC()}}}
	buffer, codec := make([]byte, 0, 4096), json.For[strict.Everything](json.Deterministic(true))
	allocations := testing.AllocsPerRun(100, func() {
		buffer, _ = json.Append(buffer[:0], &value)
		buffer, _ = codec.Append(buffer[:0], &value)
	})
	if allocations > 0 || len(buffer) == 0 {
		t.Errorf("%v allocations for %s", allocations, buffer)
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestReadersAndWritersFailAsInTheStandardPackage(t *testing.T) {
	broken := func(start string) io.Reader {
		return io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrClosedPipe))
	}
	type holder struct {
		F   int
		Any any
	}
	for _, pair := range [][2]error{
		{json.MarshalWrite(brokenWriter{}, 1), std.MarshalWrite(brokenWriter{}, 1)},
		{json.UnmarshalRead(broken(`[1,`), new([]int)), std.UnmarshalRead(broken(`[1,`), new([]int))},
		{json.UnmarshalRead(broken(`{"F":1`), new(holder)), std.UnmarshalRead(broken(`{"F":1`), new(holder))},
		{json.UnmarshalRead(broken(`{"F":"x",`), new(holder)), std.UnmarshalRead(broken(`{"F":"x",`), new(holder))},
		{json.UnmarshalRead(broken(`1`), nil), std.UnmarshalRead(broken(`1`), nil)},
		{json.Unmarshal([]byte(`{"F":1,}`), &holder{Any: 1}), std.Unmarshal([]byte(`{"F":1,}`), &holder{Any: 1})},
		{json.UnmarshalRead(strings.NewReader(" "), new(int)), std.UnmarshalRead(strings.NewReader(" "), new(int))},
		{json.Unmarshal([]byte("\ufeff1"), new(int)), std.Unmarshal([]byte("\ufeff1"), new(int))},
		{json.Unmarshal([]byte("1"), 1), std.Unmarshal([]byte("1"), 1)},
		{json.Unmarshal([]byte("1"), nil), std.Unmarshal([]byte("1"), nil)},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) || pair[0] == nil {
			t.Errorf("got %v, want %v", pair[0], pair[1])
		}
	}
	var output bytes.Buffer
	var got []int
	if err := errors.Join(json.MarshalWrite(&output, []int{1, 2}), json.UnmarshalRead(&output, &got)); err != nil || !slices.Equal(got, []int{1, 2}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestDepthAndCyclesFailAsInTheStandardPackage(t *testing.T) {
	cycle := map[string]any{}
	cycle["a"] = cycle
	_, got := json.Marshal(cycle)
	_, want := std.Marshal(cycle)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	deep := []byte(strings.Repeat("[", 10_001) + strings.Repeat("]", 10_001))
	if got, want := json.Unmarshal(deep, new(any)), std.Unmarshal(deep, new(any)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestValuesGoOnAfterAMismatch(t *testing.T) {
	var ids []int
	var failures []*kiln.Error
	for m, err := range json.Values[strict.Message](strings.NewReader("{\"id\":1}\n{\"id\":\"x\"}\n{\"ID\":9,\"id\":3}\n{\"id\":4,\"id\":5}\n{\"id\":6}")) {
		if failure, ok := errors.AsType[*kiln.Error](err); ok {
			failures = append(failures, failure)
		} else {
			ids = append(ids, m.ID)
		}
	}
	if !slices.Equal(ids, []int{1, 3}) || len(failures) != 2 {
		t.Fatalf("got %v and %v", ids, failures)
	}
	if mismatch, ok := errors.AsType[*json.SemanticError](failures[0]); !ok || mismatch.JSONPointer != "/id" || failures[0].Record != 2 || failures[0].Line != 2 {
		t.Errorf("the mismatch is %v", failures[0])
	}
	if !errors.Is(failures[1], jsontext.ErrDuplicateName) || failures[1].Record != 4 {
		t.Errorf("the duplicate is %v", failures[1])
	}
}

func TestStreamsTakeOptionsOfTheStandardPackage(t *testing.T) {
	var got []int
	for n, err := range json.For[int](json.StringifyNumbers(true)).Elements(strings.NewReader(`{"a":["1",2,"3"]}`), "a") {
		if err != nil {
			n = -1
		}
		got = append(got, n)
	}
	if !slices.Equal(got, []int{1, -1, 3}) {
		t.Errorf("got %v", got)
	}
}

func TestElementsRefusesASecondArrayOnItsPath(t *testing.T) {
	const input = `{"a":{"d":[1],"e":0,"d":[2]}}`
	for allowed, want := range map[bool]string{false: "[1 <nil> 0 duplicate key]", true: "[1 <nil>]"} {
		var got []any
		for n, err := range json.For[int](jsontext.AllowDuplicateNames(allowed)).Elements(strings.NewReader(input), "a", "d") {
			if got = append(got, n, err); err != nil {
				got[len(got)-1] = kindOf(err)
			}
		}
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
