package trial

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/bench/sample"
)

var jsonPlans = registry.For(schema.JSON, schema.Dialect{})

// A walker follows a sample through its type's plan, and tells where the plan ends before the sample does.
// Its paths have [] for any index and * for any key of a map, so that a member is the same wherever it recurs.
type walker struct {
	unheld      func(path string, value sample.Sample)
	readsItself func(t reflect.Type, value sample.Sample, path string)
}

func (w walker) walk(n *schema.Node, s sample.Sample, path string) {
	switch {
	case s.JSON[0] == 'n' || n.Endless || n.Builtin == schema.Raw || n.Style.Format != "" && n.Elem == nil:
	case n.Kind == reflect.Pointer || n.Builtin == schema.Opt:
		w.walk(n.Elem, s, path)
	case n.Decode != schema.NoMethod:
		w.readsItself(schema.ReflectType(n.Type), s, path)
	case !s.IsArray() && !s.IsObject():
	case n.Kind == reflect.Interface:
		w.walkVariant(registry.UnionOf(schema.ReflectType(n.Type)), s, path)
	case s.IsArray():
		w.walkElements(n, s, path)
	case n.Kind == reflect.Map:
		for _, value := range s.Members() {
			w.walk(n.Elem, value, strings.TrimPrefix(path+".*", "."))
		}
	default:
		w.walkFields(n, s, path, nil)
	}
}

func (w walker) walkElements(n *schema.Node, s sample.Sample, path string) {
	i := 0
	for element := range s.Elements() {
		switch {
		case n.Kind == reflect.Struct && i < len(n.Fields):
			w.walk(n.Fields[i].Node, element, memberPath(path, n.Fields[i].Key))
		case n.Kind == reflect.Slice || n.Kind == reflect.Array && i < n.Len:
			w.walk(n.Elem, element, path+"[]")
		default:
			w.unheld(fmt.Sprintf("%s[%d:]", path, i), element)
			return
		}
		i++
	}
}

// walkFields takes the union, if any, that the struct is a variant of.
func (w walker) walkFields(n *schema.Node, s sample.Sample, path string, union *registry.Union) {
	keys := n.Keys()
	for key, value := range s.Members() {
		switch i := matchKey(keys, key); {
		case i >= 0:
			w.walk(n.Fields[i].Node, value, memberPath(path, keys[i]))
		case union != nil && key == union.Key:
		case n.Unknown != nil:
			w.walk(n.Unknown.Node.Elem, value, memberPath(path, key))
		default:
			w.unheld(memberPath(path, key), value)
		}
	}
}

// walkVariant does nothing for an interface that is no union, since that holds everything.
func (w walker) walkVariant(union *registry.Union, s sample.Sample, path string) {
	if union == nil || !s.IsObject() {
		return
	}
	for key, value := range s.Members() {
		if key != union.Key || value.JSON[0] != '"' {
			continue
		}
		if variant := union.Types[string(syntax.Text(value.JSON))]; variant != nil {
			if n := jsonPlans.Root(variant).Target(); n.Decode == schema.NoMethod {
				w.walkFields(n, s, path, union)
			}
		}
		return
	}
}

// matchKey finds a key as decoding does: exactly, or else in any case.
func matchKey(keys []string, key string) int {
	if i := slices.Index(keys, key); i >= 0 {
		return i
	}
	return slices.IndexFunc(keys, func(k string) bool { return strings.EqualFold(k, key) })
}

func memberPath(path, key string) string {
	step := place.Path([]place.Step{{Key: key, IsKey: true}})
	if path == "" || step[0] == '[' {
		return path + step
	}
	return path + "." + step
}
