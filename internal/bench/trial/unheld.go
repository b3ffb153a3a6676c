package trial

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/bench/sample"
	"github.com/kiln/kiln/internal/json/syntax"
	"github.com/kiln/kiln/internal/place"
	"github.com/kiln/kiln/internal/registry"
	"github.com/kiln/kiln/internal/schema"
	"github.com/kiln/kiln/json"
)

var jsonPlans = registry.For(schema.JSON, schema.Dialect{})

// warnOfUnheld names the members of the samples that decoding drops.
func (t *trial) warnOfUnheld(samples []sample.Sample) {
	const mostNamed = 20
	c := census{counts: map[string]int{}}
	for _, s := range samples {
		c.walk(jsonPlans.Root(t.typ), s, "")
	}
	for _, m := range c.unheld[:min(len(c.unheld), mostNamed)] {
		often := ""
		if n := c.counts[m.path]; n > 1 {
			often = fmt.Sprintf(" (%d times)", n)
		}
		t.warn("%s: %s does not hold %s%s, so it is not measured", m.first.Where(0), t.Type, m.path, often)
	}
	if more := len(c.unheld) - mostNamed; more > 0 {
		t.warn("%s does not hold %d more members of the samples", t.Type, more)
	}
}

// A census counts the members that a type does not hold. Their paths have [] for
// any index and * for any key of a map, so that a member counts as one wherever it recurs.
type census struct {
	unheld []member
	counts map[string]int // by path
}

type member struct {
	path  string
	first sample.Sample
}

func (c *census) add(path string, value sample.Sample) {
	if c.counts[path]++; c.counts[path] == 1 {
		c.unheld = append(c.unheld, member{path, value})
	}
}

// walk follows a value that has been decoded without error through its plan.
func (c *census) walk(n *schema.Node, s sample.Sample, path string) {
	switch {
	case !s.IsArray() && !s.IsObject() || n.Endless || n.Builtin == schema.Raw:
	case n.Kind == reflect.Pointer || n.Builtin == schema.Opt:
		c.walk(n.Elem, s, path)
	case n.Decode != schema.NoMethod:
		c.walkByEcho(schema.ReflectType(n.Type), s, path)
	case n.Kind == reflect.Interface:
		c.walkVariant(registry.UnionOf(schema.ReflectType(n.Type)), s, path)
	case s.IsArray():
		c.walkElements(n, s, path)
	case n.Kind == reflect.Map:
		for _, value := range s.Members() {
			c.walk(n.Elem, value, strings.TrimPrefix(path+".*", "."))
		}
	default:
		c.walkFields(n, s, path, nil)
	}
}

func (c *census) walkElements(n *schema.Node, s sample.Sample, path string) {
	i := 0
	for element := range s.Elements() {
		switch {
		case n.Kind == reflect.Struct && i < len(n.Fields):
			c.walk(n.Fields[i].Node, element, memberPath(path, n.Fields[i].Key))
		case n.Kind == reflect.Slice || n.Kind == reflect.Array && i < n.Len:
			c.walk(n.Elem, element, path+"[]")
		default:
			c.add(fmt.Sprintf("%s[%d:]", path, i), element)
			return
		}
		i++
	}
}

// walkFields takes the union, if any, that the struct is a variant of.
func (c *census) walkFields(n *schema.Node, s sample.Sample, path string, union *registry.Union) {
	keys := n.Keys()
	for key, value := range s.Members() {
		switch i := matchKey(keys, key); {
		case i >= 0:
			c.walk(n.Fields[i].Node, value, memberPath(path, keys[i]))
		case union != nil && key == union.Key:
		case n.Unknown != nil:
			c.walk(n.Unknown.Node.Elem, value, memberPath(path, key))
		default:
			c.add(memberPath(path, key), value)
		}
	}
}

// walkVariant does nothing for an interface that is no union, since that holds everything.
func (c *census) walkVariant(union *registry.Union, s sample.Sample, path string) {
	if union == nil || !s.IsObject() {
		return
	}
	for key, value := range s.Members() {
		if key != union.Key || value.JSON[0] != '"' {
			continue
		}
		if variant := union.Types[string(syntax.Text(value.JSON))]; variant != nil {
			if n := jsonPlans.Root(variant).Target(); n.Decode == schema.NoMethod {
				c.walkFields(n, s, path, union)
			}
		}
		return
	}
}

// walkByEcho serves a type that reads itself, and so has no plan to follow. It holds what it writes back.
func (c *census) walkByEcho(t reflect.Type, s sample.Sample, path string) {
	var echo []byte
	err := guarded(func() (err error) {
		pointer := reflect.New(t).Interface()
		if err = json.Unmarshal(s.JSON, pointer); err == nil {
			echo, err = json.Marshal(pointer)
		}
		return err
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
