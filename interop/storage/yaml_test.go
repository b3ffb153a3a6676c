package storage

import (
	"fmt"
	"math/big"
	"net/netip"
	"testing"
	"time"

	goccy "github.com/goccy/go-yaml"
	yamlv3 "go.yaml.in/yaml/v3"
	yamlv4 "go.yaml.in/yaml/v4"
	gopkgv2 "gopkg.in/yaml.v2"
	gopkgv3 "gopkg.in/yaml.v3"
	sigs "sigs.k8s.io/yaml"

	"github.com/kiln/kiln"
)

type yamlLibrary struct {
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
	// null is what a null field is read as, and list what [1, null] is.
	null kiln.Opt[int]
	list []kiln.Opt[int]
}

func inYAMLLibraries(t *testing.T, test func(*testing.T, yamlLibrary)) {
	absent, null, one := kiln.Opt[int]{}, kiln.Null[int](), kiln.Some(1)
	sigsUnmarshal := func(data []byte, pointer any) error { return sigs.Unmarshal(data, pointer) }
	for name, library := range map[string]yamlLibrary{
		"gopkg.in v2":   {gopkgv2.Marshal, gopkgv2.Unmarshal, absent, []kiln.Opt[int]{one, absent}},
		"gopkg.in v3":   {gopkgv3.Marshal, gopkgv3.Unmarshal, absent, []kiln.Opt[int]{one}},
		"go.yaml.in v3": {yamlv3.Marshal, yamlv3.Unmarshal, absent, []kiln.Opt[int]{one}},
		"go.yaml.in v4": {yamlv4.Marshal, yamlv4.Unmarshal, absent, []kiln.Opt[int]{one}},
		"goccy":         {goccy.Marshal, goccy.Unmarshal, absent, []kiln.Opt[int]{one, absent}},
		"sigs":          {sigs.Marshal, sigsUnmarshal, null, []kiln.Opt[int]{one, null}},
	} {
		t.Run(name, func(t *testing.T) { test(t, library) })
	}
}

// matchesPointer holds an Opt to the text that the library writes for a pointer.
func matchesPointer[T any](t *testing.T, l yamlLibrary, values ...T) {
	t.Helper()
	for _, value := range values {
		what := fmt.Sprintf("%T %[1]v", value)
		want, err := l.marshal(field[*T]{&value})
		check(t, err)
		text, err := l.marshal(field[kiln.Opt[T]]{kiln.Some(value)})
		check(t, err)
		expectEqual(t, what, string(text), string(want))

		var got field[kiln.Opt[T]]
		check(t, l.unmarshal(text, &got))
		expectEqual(t, what, got.V, kiln.Some(value))
	}
}

func TestOptValuesInYAML(t *testing.T) {
	type nested struct {
		Name kiln.Opt[string]
		Tags []string
	}
	inYAMLLibraries(t, func(t *testing.T, l yamlLibrary) {
		matchesPointer(t, l, 0, -7)
		matchesPointer(t, l, false)
		matchesPointer(t, l, "", "12", "NULL", "two\nlines")
		matchesPointer(t, l, 90*time.Second)
		matchesPointer(t, l, time.Date(2025, 3, 9, 1, 2, 3, 4, time.UTC))
		matchesPointer(t, l, netip.IPv6Loopback())
		matchesPointer(t, l, *big.NewInt(12)) // whose methods are on its pointer
		matchesPointer(t, l, []int{}, []int{1, 2})
		matchesPointer(t, l, map[string]int{"a": 1})
		matchesPointer(t, l, struct{}{})
		matchesPointer(t, l, nested{kiln.Some("a"), []string{"b"}})
	})
}

func TestOptStatesInYAML(t *testing.T) {
	type patch struct {
		A kiln.Opt[int]  `yaml:"a,omitempty" json:"a,omitzero"`
		B kiln.Opt[int]  `yaml:"b,omitempty" json:"b,omitzero"`
		C kiln.Opt[int]  `yaml:"c,omitempty" json:"c,omitzero"`
		D kiln.Opt[int]  `yaml:"d" json:"d"`
		E kiln.Opt[*int] `yaml:"e" json:"e"`
	}
	inYAMLLibraries(t, func(t *testing.T, l yamlLibrary) {
		text, err := l.marshal(patch{B: kiln.Null[int](), C: kiln.Some(0), E: kiln.Some[*int](nil)})
		check(t, err)
		expectEqual(t, "written", string(text), "b: null\nc: 0\nd: null\ne: null\n")
		var got patch
		check(t, l.unmarshal(text, &got))
		expectEqual(t, "read", []kiln.Opt[int]{got.A, got.B, got.C, got.D}, []kiln.Opt[int]{{}, l.null, kiln.Some(0), l.null})

		var list []kiln.Opt[int]
		check(t, l.unmarshal([]byte("[1, null]"), &list))
		expectEqual(t, "a list", list, l.list)
	})
}

func TestNoSpellingOfNullBecomesAValue(t *testing.T) {
	inYAMLLibraries(t, func(t *testing.T, l yamlLibrary) {
		for _, text := range []string{"v:", "v: ~", "v: Null", "v: NULL", "v: !!null null", "v: &a null", "w: &a null\nv: *a"} {
			var got field[kiln.Opt[int]]
			check(t, l.unmarshal([]byte(text), &got))
			if value, ok := got.V.Get(); ok {
				t.Errorf("%q gave %d", text, value)
			}
		}
	})
}

func TestYAMLOfAnotherTypeIsAnError(t *testing.T) {
	inYAMLLibraries(t, func(t *testing.T, l yamlLibrary) {
		expectError(t, l.unmarshal([]byte("v: [1]"), new(field[kiln.Opt[int]])), "int")
	})
}
