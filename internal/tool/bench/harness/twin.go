package harness

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/tool/bench/trial"
)

// twinRoot names the twin of the subject.
const twinRoot = "Subject"

// The directives allow maps whose keys are numbers, and choose the specification's timestamps, as the others write them.
const twinHeader = `package twin

import (
	"encoding/json"
	"time"
)

//msgp:maps binkeys
//msgp:newtime

var _, _ = json.Number(""), time.Second
`

// twinSource declares a type with the shape of t for msgp, which reads only the syntax of one file.
// So aliases, instances and the types of other packages are all spelled out. Package trial copies the values.
func twinSource(t types.Type) ([]byte, error) {
	w := twinWriter{source: []byte(twinHeader)}
	if isKnownToMsgp(t) {
		return nil, fmt.Errorf("its generator cannot add methods to %s", spell(t))
	}
	_, err := w.declare(t, twinRoot, "")
	return w.source, err
}

type twinWriter struct {
	source   []byte
	declared []twinDeclaration
}

type twinDeclaration struct {
	of   types.Type
	name string
}

// name returns the expression for the twin of t, which lies in the field at a path.
func (w *twinWriter) name(t types.Type, path string) (string, error) {
	if isKnownToMsgp(t) {
		return spell(types.Unalias(t)), nil
	}
	_, isNamed := types.Unalias(t).(*types.Named)
	switch t.Underlying().(type) {
	case *types.Struct:
	case *types.Slice, *types.Array, *types.Map:
		if !isNamed {
			return w.shape(t, path)
		}
	default:
		return w.shape(t, path)
	}
	if i := slices.IndexFunc(w.declared, func(d twinDeclaration) bool { return types.Identical(d.of, t) }); i >= 0 {
		return w.declared[i].name, nil
	}
	return w.declare(t, "T"+strconv.Itoa(len(w.declared)), path)
}

func (w *twinWriter) declare(t types.Type, name, path string) (string, error) {
	w.declared = append(w.declared, twinDeclaration{t, name})
	shape, err := w.shape(t, path)
	w.source = fmt.Appendf(w.source, "\ntype %s %s\n", name, shape)
	return name, err
}

// shape returns the expression for the twin of t's underlying type.
func (w *twinWriter) shape(t types.Type, path string) (string, error) {
	around := func(prefix string, element types.Type) (string, error) {
		name, err := w.name(element, path)
		return prefix + name, err
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if u.Kind() == types.Byte { // msgp knows bytes only by this spelling
			return "byte", nil
		}
		if u.Kind() != types.Uintptr && u.Kind() != types.UnsafePointer {
			return u.Name(), nil
		}
	case *types.Pointer:
		if _, twice := u.Elem().Underlying().(*types.Pointer); !twice {
			return around("*", u.Elem())
		}
	case *types.Slice:
		return around("[]", u.Elem())
	case *types.Array:
		return around(fmt.Sprintf("[%d]", u.Len()), u.Elem())
	case *types.Map:
		if key, ok := u.Key().Underlying().(*types.Basic); ok {
			return around("map["+key.Name()+"]", u.Elem())
		}
	case *types.Interface:
		if u.Empty() {
			return "any", nil
		}
		return "", fmt.Errorf("its generator cannot handle the interface %s%s", spell(t), at(path))
	case *types.Struct:
		if !hidesItsData(t, u) {
			return w.structShape(u, path)
		}
	}
	return "", fmt.Errorf("its generator cannot handle %s without hand-written code%s", spell(t), at(path))
}

func (w *twinWriter) structShape(s *types.Struct, path string) (string, error) {
	shape := "struct {\n"
	for i := range s.NumFields() {
		field := s.Field(i)
		tag := msgpTag(field, reflect.StructTag(s.Tag(i)))
		if tag == "-" || !isVisible(field) {
			continue
		}
		name, err := w.name(field.Type(), strings.TrimPrefix(path+"."+field.Name(), "."))
		if err != nil {
			return "", err
		}
		shape += fmt.Sprintf("\t%s %s `msg:%q`\n", trial.TwinField(i), name, tag)
	}
	return shape + "}", nil
}

// msgpTag always has a name, since the twin's fields have other names than the user's.
func msgpTag(field *types.Var, tags reflect.StructTag) string {
	tag := cmp.Or(tags.Get("msg"), tags.Get("msgpack"), tags.Get("json"))
	if tag == "-" {
		return tag
	}
	name, options, _ := strings.Cut(tag, ",")
	if name == "" || name == "-" {
		name = field.Name()
	}
	switch field.Type().Underlying().(type) {
	case *types.Struct, *types.Array: // which the others never omit, and msgp would compare with ==
		return name
	}
	// The other options need methods or embedded fields, which a twin lacks.
	for option := range strings.SplitSeq(options, ",") {
		if option == "omitempty" || option == "allownil" {
			name += "," + option
		}
	}
	return name
}

func isKnownToMsgp(t types.Type) bool {
	return slices.Contains([]string{"time.Time", "time.Duration", "encoding/json.Number"}, types.TypeString(types.Unalias(t), nil))
}

func isVisible(field *types.Var) bool {
	t := field.Type().Underlying()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	_, isStruct := t.(*types.Struct)
	return field.Exported() || field.Embedded() && isStruct
}

// hidesItsData reports whether only a struct's methods can write it, as with kiln.Opt and big.Int.
func hidesItsData(t types.Type, s *types.Struct) bool {
	return !slices.ContainsFunc(slices.Collect(s.Fields()), isVisible) && (declaresMethod(t, "MarshalJSON") || declaresMethod(t, "MarshalText"))
}

// declaresMethod reports whether a pointer to t has a method that is not promoted.
func declaresMethod(t types.Type, name string) bool {
	found, index, _ := types.LookupFieldOrMethod(t, true, nil, name)
	_, isMethod := found.(*types.Func)
	return isMethod && len(index) == 1 && !types.IsInterface(t)
}

func at(path string) string {
	if path == "" {
		return ""
	}
	return " (at " + path + ")"
}
