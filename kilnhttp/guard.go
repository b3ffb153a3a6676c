package kilnhttp

import (
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// A guard keeps a client from choosing a binary format to get around what a type does in JSON:
// a method that redacts or validates, or a tag that hides a field.
type guard struct{ json, binary registry.View }

func viewOf(f *schema.Format, d kiln.Dialect) registry.View {
	return registry.For(f, engine.DialectOf(d).Plain())
}

// Traits say what a type reaches, short of what its interfaces will hold.
type traits uint8

const (
	needsJSON traits = 1 << iota
	// readsWithoutJSON marks a type that is also read from a form on which JSON's unmarshal method has no say.
	readsWithoutJSON
	// These two leave it to each value: see survivesText.
	writesPastText
	readsPastText
	hasInterface
	hasFragile // a type with values that JSON cannot write
)

// The traits that can rule a binary format out, in each direction.
const (
	forWriting = needsJSON | writesPastText
	forReading = needsJSON | readsWithoutJSON
)

// A survey is what a guard knows of one type.
type survey struct {
	traits
	// own are the traits of the type itself, without those of its parts.
	own traits
	// fields are those of a struct that the binary format may write or read.
	fields []field
	// unknown leads to a struct's map of unknown members, and jsonKeys are those of its fields in JSON.
	unknown  []int
	jsonKeys []string
	isOpt    bool
	// sealed says that a method stands in for all that the type holds.
	sealed bool
	// generation is the registry's, since a union that is declared later changes the traits.
	generation uint32
}

type field struct {
	key  string
	path []int
}

type surveyKey struct {
	guard
	typ reflect.Type
}

var surveys sync.Map

var errNeedsJSON = errors.New("the value needs JSON")

// admits reports whether v reaches none of the barred traits. Interfaces are judged by what they hold now.
func (g guard) admits(v any, barred traits) bool {
	root := reflect.ValueOf(&v).Elem()
	w := walker{guard: g, wanted: hasInterface | barred&writesPastText, check: func(w *walker, v reflect.Value, s *survey) error {
		if v.Kind() == reflect.Interface && !v.IsNil() && w.surveyOf(v.Elem().Type()).traits&barred&^writesPastText != 0 {
			return errNeedsJSON
		}
		if s.own&barred&writesPastText != 0 && !survivesText(v) {
			return errNeedsJSON
		}
		return nil
	}}
	return w.walk(root) == nil
}

func (g guard) survey(t reflect.Type) *survey {
	key, generation := surveyKey{g, t}, registry.Generation()
	if known, ok := surveys.Load(key); ok && known.(*survey).generation == generation {
		return known.(*survey)
	}
	root := g.binary.Root(t)
	s := &survey{own: g.ownTraits(root), isOpt: root.Builtin == schema.Opt, sealed: isSealed(root), generation: generation}
	s.fields, _ = g.parts(root)
	if root.Unknown != nil {
		s.unknown, s.jsonKeys = indexPath(root.Unknown), g.json.Root(t).Keys()
	}
	queue, seen := []*schema.Node{root}, map[*schema.Node]bool{root: true}
	for i := 0; i < len(queue); i++ {
		s.traits |= g.ownTraits(queue[i])
		_, parts := g.parts(queue[i])
		for _, part := range parts {
			if !seen[part] {
				seen[part] = true
				queue = append(queue, part)
			}
		}
	}
	surveys.Store(key, s)
	return s
}

// writesItself reports whether a node has the methods that may hand any part of its value back to the format.
func writesItself(n *schema.Node) bool {
	return (n.Encode | n.Decode).Has(schema.MarshalKiln | schema.UnmarshalKiln)
}

func isTag(n *schema.Node) bool { return schema.ReflectType(n.Type) == reflect.TypeFor[cbor.Tag]() }

func isSealed(n *schema.Node) bool {
	if n.Builtin != schema.Ordinary {
		return n.Builtin != schema.Opt && !isTag(n)
	}
	return n.Encode != schema.NoMethod && n.Decode != schema.NoMethod && !writesItself(n)
}

// parts returns the nodes that a node leads to, and its fields.
func (g guard) parts(n *schema.Node) (fields []field, parts []*schema.Node) {
	t := schema.ReflectType(n.Type)
	switch {
	case isSealed(n):
	case t.Kind() == reflect.Interface:
		if union := registry.UnionOf(t); union != nil {
			for _, variant := range union.Types {
				parts = append(parts, g.binary.Root(variant))
			}
		}
	case writesItself(n) || isTag(n):
		return g.declaredParts(t)
	default:
		for f := range n.Members() {
			fields, parts = append(fields, field{f.Key, indexPath(f)}), append(parts, f.Node)
		}
		parts = slices.DeleteFunc(append(parts, n.Key, n.Elem), func(part *schema.Node) bool { return part == nil })
	}
	return fields, parts
}

// declaredParts is parts for all that a type holds, whatever its tags say.
func (g guard) declaredParts(t reflect.Type) (fields []field, parts []*schema.Node) {
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			fields, parts = append(fields, field{t.Field(i).Name, []int{i}}), append(parts, g.binary.Member(t.Field(i).Type))
		}
	case reflect.Map:
		parts = append(parts, g.binary.Member(t.Key()), g.binary.Member(t.Elem()))
	case reflect.Slice, reflect.Array:
		parts = append(parts, g.binary.Member(t.Elem()))
	}
	return fields, parts
}

func indexPath(f *schema.Field) []int {
	path := make([]int, len(f.Path))
	for i, step := range f.Path {
		path[i] = step.Index
	}
	return path
}

func (g guard) ownTraits(n *schema.Node) traits {
	switch t := schema.ReflectType(n.Type); {
	case n.Builtin == schema.Error: // whose message JSON does not show
		return needsJSON
	case t.Kind() == reflect.Interface:
		return hasInterface
	case n.Builtin == schema.Ordinary && t.Kind() != reflect.Pointer && t != numberType && g.passesOverJSON(n):
		return needsJSON | g.textTraits(n) // which holds where a field has format=text
	case n.HasFormer && n.Decode.Has(schema.UnmarshalJSON|schema.UnmarshalJSONFrom):
		return readsWithoutJSON
	case isFragile(t) || n.Unknown != nil:
		return hasFragile
	}
	return g.textTraits(n)
}

// passesOverJSON reports whether the binary format would leave out a step that JSON takes for the node's own type.
func (g guard) passesOverJSON(n *schema.Node) bool {
	inJSON := g.json.Root(schema.ReflectType(n.Type))
	switch {
	case n.SkippedJSON() != schema.NoMethod:
		return true
	case inJSON.Encode != schema.NoMethod && n.Encode == schema.NoMethod, inJSON.Decode != schema.NoMethod && n.Decode == schema.NoMethod:
		return true // as where a struct has only one of the text methods
	case inJSON.Encode.Has(schema.MarshalText|schema.AppendText) && !n.Encode.Has(schema.MarshalText|schema.MarshalBinary|schema.MarshalJSON),
		inJSON.Decode == schema.UnmarshalText && !n.Decode.Has(schema.UnmarshalText|schema.UnmarshalBinary|schema.UnmarshalJSON):
		return true // since a method like MarshalMsg is often generated, and knows nothing of the text methods
	case inJSON.Encode == schema.NoMethod && n.Encode != schema.NoMethod, inJSON.Decode == schema.NoMethod && n.Decode != schema.NoMethod:
		return restricts(inJSON) // of which a method like MarshalCBOR knows nothing
	case isSealed(n) || writesItself(n):
		return false
	}
	shown := slices.Collect(inJSON.Members())
	for f := range n.Members() {
		i := slices.IndexFunc(shown, func(twin *schema.Field) bool { return slices.Equal(indexPath(twin), indexPath(f)) })
		if i < 0 {
			return true
		}
		// A type's own IsZero can hide a value that is not zero.
		if shown[i].OmitZero && shown[i].HasIsZero && !f.OmitZero && f.Node.Target().Builtin == schema.Ordinary {
			return true
		}
	}
	return false
}

// restricts reports whether JSON hides a field or calls a method anywhere within a node, or may do so in an interface.
func restricts(inJSON *schema.Node) bool {
	for n := range inJSON.Reachable() {
		t := schema.ReflectType(n.Type)
		switch {
		case t.Kind() == reflect.Pointer || t == timeType || t == bigIntType:
		case t.Kind() == reflect.Interface, n.Encode|n.Decode != schema.NoMethod:
			return true
		case t.Kind() == reflect.Struct && n.Builtin != schema.Opt && slices.ContainsFunc(reflect.VisibleFields(t), isHidden):
			return true
		}
	}
	return false
}

func isHidden(f reflect.StructField) bool {
	return f.Tag.Get("json") == "-" || !f.IsExported() && !f.Anonymous && f.Name != "_" && !schema.IsInert(schema.Reflect(f.Type))
}
