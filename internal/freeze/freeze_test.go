package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/schema"
)

const frozenSet = setsDir + "/v1/p"

// order lists the packages of a small module so that each imports only earlier ones.
var order = []string{"internal/wire", "json", "rt/json", frozenSet, "examples"}

var base = map[string]string{
	"internal/wire": `package wire
		type Encoder struct{ n int }
		func (e *Encoder) Int(i int) int { return i }
		type Ext struct{ Tag int64 }
		type Secret struct{}`,
	"json": `package json
		import "KILN/internal/wire"
		const Syntax = 1
		type Ext = wire.Ext
		type Limits struct { _ struct{}; Depth int }
		type Marshaler interface{ Marshal() }
		type Error struct{ detail }
		type detail struct{ Offset int }
		func (detail) As(target any) bool { return false }
		func Marshal(v any) ([]byte, error) { return nil, nil }
		func For[T any]() {}`,
	"rt/json": `package jsonrt
		import "KILN/internal/wire"
		const NoField = -1
		type Encoder = wire.Encoder
		type Code struct{ Encode func(*Encoder) }`,
	frozenSet: `package p
		import jsonrt "KILN/rt/json"
		var _ = jsonrt.Code{Encode: func(e *jsonrt.Encoder) { e.Int(jsonrt.NoField) }}`,
	"examples": `package main
		import jsonrt "KILN/rt/json"
		func encode(e *jsonrt.Encoder) { e.Int(0) }`,
}

type packages map[string]*types.Package

func (p packages) Import(path string) (*types.Package, error) { return p[path], nil }

// describeWith describes the module after replacing text in all its sources, in pairs.
func describeWith(t *testing.T, replacements ...string) (record, error) {
	t.Helper()
	m, fset, imported := &module{frozen: uses{}, committed: uses{}}, token.NewFileSet(), packages{}
	config := &types.Config{Importer: imported}
	for _, dir := range order {
		text := strings.ReplaceAll(strings.NewReplacer(replacements...).Replace(base[dir]), "KILN", schema.Module)
		file, err := parser.ParseFile(fset, dir, text, 0)
		if err != nil {
			t.Fatal(err)
		}
		path, files := schema.Module+"/"+dir, []*ast.File{file}
		if dir == frozenSet || dir == "examples" {
			err = m.addUses(config, fset, source{path, files, files})
		} else if imported[path], err = config.Check(path, fset, files, nil); !isInternal(path) {
			m.public = append(m.public, imported[path])
		}
		if err != nil {
			return nil, err
		}
	}
	return describe(m)
}

func TestTheRecord(t *testing.T) {
	want := record{
		"json": {
			"package json",
			"type Error struct",
			"field Error.Offset int",
			"func (Error) As(any) bool",
			"type Ext struct{ Tag int64 }",
			"type Ext is comparable",
			"field Ext.Tag int64",
			"func For[T any]()",
			"type Limits struct",
			"type Limits is comparable",
			"field Limits.Depth int",
			"func Marshal(any) ([]byte, error)",
			"type Marshaler interface{ Marshal() }",
			"const Syntax untyped int = 1",
		},
		"rt-json": {
			"package jsonrt",
			"type Code",
			"field Code.Encode func(*Encoder)",
			"type Encoder",
			"func (*Encoder) Int(int) int",
			"const NoField untyped int",
		},
	}
	got, err := describeWith(t)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("error %v, and %+v", err, compare(want, got))
	}
	dir := filepath.Join(t.TempDir(), recordDir)
	if err := got.write(dir); err != nil {
		t.Fatal(err)
	}
	if read, err := readRecord(dir); err != nil || !maps.EqualFunc(read, want, slices.Equal) {
		t.Errorf("read back %v, %v", read, err)
	}
}

func TestChanges(t *testing.T) {
	const broken, unrecorded = "promises are broken", `run "go run ./internal/freeze"`
	recorded, _ := describeWith(t)
	for name, c := range map[string]struct {
		edit []string
		want string // in the error; none for a change that nobody can see
	}{
		"parameter renamed":     {[]string{"v any", "value any"}, ""},
		"internal type renamed": {[]string{"wire.Ext", "wire.Extension", "type Ext struct", "type Extension struct"}, ""},
		"door constant changed": {[]string{"NoField = -1", "NoField = -2"}, ""},

		"function added": {[]string{"func For", "func Valid() {}; func For"}, unrecorded},
		"field added":    {[]string{"Depth int", "Depth, Bytes int"}, unrecorded},

		"function removed":         {[]string{"func For", "func forT"}, broken},
		"signature changed":        {[]string{"v any", "v any, more ...int"}, broken},
		"constraint narrowed":      {[]string{"T any", "T comparable"}, broken},
		"constant changed":         {[]string{"Syntax = 1", "Syntax = 2"}, broken},
		"interface grown":          {[]string{"Marshal() }", "Marshal(); Size() }"}, broken},
		"unkeyed struct grown":     {[]string{"Tag int64", "Tag, Size int64"}, broken},
		"no longer comparable":     {[]string{"_ struct{}", "_ [0]func()"}, broken},
		"promoted field changed":   {[]string{"Offset int", "Offset int64"}, broken},
		"receiver made a pointer":  {[]string{"func (detail)", "func (*detail)"}, broken},
		"door signature changed":   {[]string{"(i int) int { return i }", "(i int64) int64 { return i }"}, broken},
		"door method removed":      {[]string{"*Encoder) Int", "*Encoder) PutInt"}, "no longer compiles"},
		"internal type let out":    {[]string{"func For", "func Peek(wire.Secret) {}; func For"}, "no public alias:\n\tjson: func Peek"},
		"idle name in a door":      {[]string{"const NoField", "func Idle() {}; const NoField"}, "no frozen output uses them"},
		"idle method in a door":    {[]string{"type Secret", "func (*Encoder) Idle() {}; type Secret"}, "\trt/json.Encoder.Idle"},
		"output beyond the record": {[]string{"type Secret", "func (*Encoder) New() {}; type Secret", "e.Int(0)", "e.New()"}, "no frozen output does"},
	} {
		current, err := describeWith(t, c.edit...)
		for _, next := range []func(changes) error{changes.broken, changes.unrecorded} {
			if err == nil {
				err = next(compare(recorded, current))
			}
		}
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestFlagsAreReadFromBothLayoutsOfHelp(t *testing.T) {
	help := "Flags:\n  -all\n    \ttake -all\n  -o file\n  -v\tsay\n  -top n      how many\n  -peers   add, as in\n           -peers=a\n"
	want := []string{"kiln x", "kiln x -all", "kiln x -o VALUE", "kiln x -v", "kiln x -top VALUE", "kiln x -peers"}
	if got := describeFlags("x", help); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEveryTagOptionMustBeFrozen(t *testing.T) {
	err := checkTagsAreFrozen([]string{`kiln:",required"`, `json:",omitzero"`})
	if err == nil || strings.Contains(err.Error(), "required") || !strings.Contains(err.Error(), "omitzero") {
		t.Errorf("got %v", err)
	}
}
