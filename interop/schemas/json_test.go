//go:build !go1.27

package schemas_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-github/v93/github"
	"github.com/pb33f/libopenapi"
	validator "github.com/pb33f/libopenapi-validator"
	"github.com/pb33f/libopenapi/datamodel"
	"github.com/santhosh-tekuri/jsonschema/v6"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/test/fixture/contract"
	"github.com/kiln/kiln/json"
)

const format = "json"

var (
	marshal   = json.Marshal
	unmarshal = json.Unmarshal
	// unmarshalLiteral refuses the members that TypeScript does in a literal.
	unmarshalLiteral = json.Options{DisallowUnknownFields: true, CaseSensitive: true}.Unmarshal
)

// offsetOf reports false for the error of a type's own method.
func offsetOf(err error) (int64, bool) {
	if placed, ok := errors.AsType[*kiln.Error](err); ok {
		return placed.Offset, true
	}
	return 0, false
}

func moreSuites() map[string]suite {
	return map[string]suite{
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

func TestOneTypeIsTheRoot(t *testing.T) {
	compiled, err := jsonschema.NewCompiler().Compile("../../internal/test/fixture/contract/testdata/order.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, data := range allSuites()["contract"].documents(reflect.TypeFor[contract.Order](), 20) {
		if err := compiled.Validate(parse(t, data)); err != nil {
			t.Fatalf("%s\n%v", data, err)
		}
	}
	if compiled.Validate(parse(t, []byte(`{"id":"1"}`))) == nil {
		t.Error("an order without its members is valid")
	}
}

func TestOpenAPIIsValid(t *testing.T) {
	inEachSuite(t, func(t *testing.T, s suite) {
		for _, direction := range []string{"write", "read"} {
			// Its search for cycles takes a required list of trees for a tree without end.
			config := &datamodel.DocumentConfiguration{SkipCircularReferenceCheck: true}
			document, err := libopenapi.NewDocumentWithConfiguration(s.export(t, "-as", "openapi", "-for", direction), config)
			if err != nil {
				t.Fatal(err)
			}
			v, errs := validator.NewValidator(document)
			if len(errs) > 0 {
				t.Fatal(errors.Join(errs...))
			}
			_, findings := v.ValidateDocument()
			for _, finding := range findings {
				t.Errorf("%s: %v", direction, finding)
			}
		}
	})
}
