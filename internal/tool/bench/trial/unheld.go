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
	"github.com/kiln/kiln/json"
)

// warnOfUnheld names the members of the samples that decoding drops.
func (t *trial) warnOfUnheld(samples []sample.Sample) {
	const maxNamed = 20
	c := census{counts: map[string]int{}}
	for _, s := range samples {
		walker{c.add, c.walkByEcho}.walk(jsonPlans.Root(t.typ), s, "")
	}
	for _, m := range c.unheld[:min(len(c.unheld), maxNamed)] {
		often := ""
		if n := c.counts[m.path]; n > 1 {
			often = fmt.Sprintf(" (%d times)", n)
		}
		t.warn("%s: %s does not hold %s%s, so it is not measured", m.first.Where(0), t.Type, m.path, often)
	}
	if more := len(c.unheld) - maxNamed; more > 0 {
		t.warn("%s does not hold %d more members of the samples", t.Type, more)
	}
}

// A census counts the members that a type does not hold.
type census struct {
	unheld []member
	counts map[string]int // by path
}

type member struct {
	path  string
	first sample.Sample
}

func (c *census) add(path string, value sample.Sample) {
	c.counts[path]++
	if c.counts[path] == 1 {
		c.unheld = append(c.unheld, member{path, value})
	}
}

// walkByEcho serves a type that reads itself, and so has no plan to follow. It holds what it writes back.
func (c *census) walkByEcho(t reflect.Type, s sample.Sample, path string) {
	if !s.IsArray() && !s.IsObject() {
		return
	}
	echo, err := guardedValue(func() ([]byte, error) {
		pointer := reflect.New(t).Interface()
		if err := json.Unmarshal(s.JSON, pointer); err != nil {
			return nil, err
		}
		return json.Marshal(pointer)
	})
	if err == nil { // otherwise the round trips will say why
		c.compareEcho(s, sample.Sample{JSON: echo}, path)
	}
}

func (c *census) compareEcho(s, echo sample.Sample, path string) {
	switch {
	case s.IsArray() && echo.IsArray():
		echoes := slices.Collect(echo.Elements())
		if elements := slices.Collect(s.Elements()); len(elements) == len(echoes) {
			for i, element := range elements {
				c.compareEcho(element, echoes[i], path+"[]")
			}
		}
	case s.IsObject() && echo.IsObject():
		echoes := map[string]sample.Sample{}
		for key, value := range echo.Members() {
			echoes[key], echoes[strings.ToLower(key)] = value, value
		}
		for key, value := range s.Members() {
			other, ok := echoes[key]
			if !ok {
				other, ok = echoes[strings.ToLower(key)]
			}
			if ok {
				c.compareEcho(value, other, memberPath(path, key))
			} else if !mayBeOmitted(value) {
				c.add(memberPath(path, key), value)
			}
		}
	}
}

// mayBeOmitted reports whether omitempty would explain why a value is not written back.
func mayBeOmitted(s sample.Sample) bool {
	compact := string(syntax.AppendCompact(nil, s.JSON, false))
	return slices.Contains([]string{"null", "false", "0", "0.0", `""`, "[]", "{}"}, compact)
}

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
