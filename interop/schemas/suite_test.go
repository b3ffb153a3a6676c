package schemas_test

import (
	"bytes"
	"cmp"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-github/v93/github"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/contract"
	"github.com/kiln/kiln/internal/test/fixture/evolved"
	"github.com/kiln/kiln/internal/test/fixture/features"
	"github.com/kiln/kiln/internal/tool/randval"
	"github.com/kiln/kiln/json"
)

// A suite is types of one package.
type suite struct {
	types, dynamic []reflect.Type
	// seeds is how many values of each type are tried.
	seeds int
}

func (s suite) path() string { return s.types[0].PkgPath() }

func suites() map[string]suite {
	return map[string]suite{
		"fixture":    {fixture.Types, fixture.Dynamic, 30},
		"features":   {features.Types, features.Dynamic, 30},
		"contract":   {contract.Types, contract.Dynamic, 60},
		"evolved":    {[]reflect.Type{reflect.TypeFor[evolved.User](), reflect.TypeFor[evolved.Log]()}, []reflect.Type{reflect.TypeFor[evolved.Created](), reflect.TypeFor[*evolved.Other]()}, 60},
		"go-github":  {structsFrom(reflect.TypeFor[github.Issue]().PkgPath(), githubSignatures()), nil, 2},
		"kubernetes": {structsFrom(reflect.TypeFor[corev1.Pod]().PkgPath(), kubernetesKinds()), nil, 6},
	}
}

// githubSignatures returns what the services take and return, and the events of webhooks.
func githubSignatures() (types []reflect.Type) {
	for field := range reflect.TypeFor[github.Client]().Fields() {
		for method := range field.Type.Methods() {
			if field.IsExported() && strings.HasSuffix(field.Type.String(), "Service") {
				types = slices.AppendSeq(slices.AppendSeq(types, method.Type.Ins()), method.Type.Outs())
			}
		}
	}
	for _, name := range github.MessageTypes() {
		types = append(types, reflect.TypeOf(github.EventForType(name)))
	}
	return slices.DeleteFunc(types, func(t reflect.Type) bool { return t == reflect.TypeFor[*github.Response]() }) // which holds a connection
}

func kubernetesKinds() (types []reflect.Type) {
	scheme := runtime.NewScheme()
	if err := corev1.AddToScheme(scheme); err != nil {
		panic(err)
	}
	for _, t := range scheme.AllKnownTypes() {
		types = append(types, t)
	}
	return types
}

// structsFrom returns the exported structs of a package that some types reach, by name.
func structsFrom(path string, roots []reflect.Type) (structs []reflect.Type) {
	plan, seen := schema.NewPlan(schema.JSON, schema.Dialect{}), map[*schema.Node]bool{}
	for _, root := range roots {
		for n := range plan.Root(schema.Reflect(root)).Reachable() {
			t := schema.ReflectType(n.Type)
			if !seen[n] && t.Kind() == reflect.Struct && t.PkgPath() == path && t.Name()[0] <= 'Z' && len(n.Fields) > 0 {
				structs = append(structs, t)
			}
			seen[n] = true
		}
	}
	slices.SortFunc(structs, func(a, b reflect.Type) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.Compact(structs)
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
	return run(t, "", "go", slices.Concat([]string{"tool", "kiln", "schema", "-type", strings.Join(names, "|")}, args, []string{s.path()})...)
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
		if data, err := json.Marshal(s.value(t, seed)); err == nil {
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
