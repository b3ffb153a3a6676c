package schemas_test

import (
	"bytes"
	"cmp"
	"maps"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/contract"
	"github.com/kiln/kiln/internal/test/fixture/evolved"
	"github.com/kiln/kiln/internal/test/fixture/features"
	"github.com/kiln/kiln/internal/tool/randval"
)

// A suite is types of one package.
type suite struct {
	types, dynamic []reflect.Type
	// seeds is how many values of each type are tried.
	seeds int
}

func (s suite) path() string { return s.types[0].PkgPath() }

func suites() map[string]suite {
	all := map[string]suite{
		"fixture":  {fixture.Types, fixture.Dynamic, 30},
		"features": {features.Types, features.Dynamic, 30},
		"contract": {contract.Types, contract.Dynamic, 60},
		"evolved":  {[]reflect.Type{reflect.TypeFor[evolved.User](), reflect.TypeFor[evolved.Log]()}, []reflect.Type{reflect.TypeFor[evolved.Created](), reflect.TypeFor[*evolved.Other]()}, 60},
	}
	maps.Copy(all, moreSuites())
	return all
}

func inEachSuite(t *testing.T, test func(*testing.T, suite)) {
	for name, s := range allSuites() {
		t.Run(name, func(t *testing.T) { test(t, s) })
	}
}

var allSuites = sync.OnceValue(suites)

// export runs kiln schema on a suite.
func (s suite) export(t *testing.T, args ...string) []byte {
	t.Helper()
	var names []string
	for _, typ := range s.types {
		names = append(names, definitionOf(typ))
	}
	return run(t, "", "go", slices.Concat([]string{"tool", "kiln", "schema", "-format", format, "-type", strings.Join(names, "|")}, args, []string{s.path()})...)
}

var aliases = map[reflect.Type]string{
	reflect.TypeFor[contract.OrderPage]():    "OrderPage",
	reflect.TypeFor[fixture.PageOfRecords](): "PageOfRecords",
	reflect.TypeFor[fixture.ForeignOpen]():   "ForeignOpen",
}

// definitionOf returns the name that a type has in its package, and so in an export.
func definitionOf(t reflect.Type) string { return cmp.Or(aliases[t], t.Name()) }

// value returns a pointer to a seeded value, whose closed enumeration is one of its constants.
func (s suite) value(t reflect.Type, seed uint64) any {
	filler, pointer := randval.New(seed), reflect.New(t).Interface()
	filler.Dynamic = s.dynamic
	filler.Valid = func(pointer any) bool {
		priority, ok := pointer.(*contract.Priority)
		return !ok || priority.Valid()
	}
	filler.Fill(pointer)
	return pointer
}

// documents returns what Kiln writes for seeded values of a type.
func (s suite) documents(t reflect.Type, seeds int) (documents [][]byte) {
	for seed := range uint64(seeds) {
		if data, err := marshal(s.value(t, seed)); err == nil {
			documents = append(documents, data)
		}
	}
	return documents
}

func run(t *testing.T, dir, program string, args ...string) []byte {
	t.Helper()
	cmd, stderr := exec.Command(program, args...), new(bytes.Buffer)
	cmd.Dir, cmd.Stderr = dir, stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.4000s%.4000s", program, err, out, stderr)
	}
	return out
}
