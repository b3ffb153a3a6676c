package engine

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/json/syntax"
	"github.com/kiln/kiln/internal/json/wire"
	"github.com/kiln/kiln/internal/schema"
)

// A UserError carries the error of a user's unmarshaler, with the struct and
// field that encoding/json adds if it is an UnmarshalTypeError.
type UserError struct {
	Err           error
	Struct, Field string
}

func (e *UserError) Error() string { return e.Err.Error() }

// describe turns a fault into an error. The primitives know only a position;
// the path to it is followed through the plan to find the Go type and field.
// Generated code and the engine share this, so their errors cannot differ.
func (t *Type) describe(data []byte, fault *wire.Fault) error {
	steps := syntax.Locate(data[:min(fault.Value, len(data))])
	w := walker{engine: t.compiler.engine, node: t.node, held: fault.Held}
	for _, step := range steps {
		if w.settle(step.Container); !w.enter(step) {
			break
		}
	}
	declared := w.node
	w.settle(fault.Value)
	field := strings.Join(w.fields, ".")
	if fault.FromUser {
		return &UserError{fault.Err, w.structName, field}
	}

	err := &kiln.Error{Kind: fault.Kind, Offset: int64(fault.At), Path: syntax.Path(steps), Type: fault.Type, Err: fault.Err}
	if fault.AsDeclared {
		err.Type = schema.ReflectType(declared.Type)
	} else if err.Type == nil {
		err.Type = schema.ReflectType(w.node.Type)
	}
	if fault.Found != "" {
		err.Err = &json.UnmarshalTypeError{Value: fault.Found, Type: err.Type, Offset: int64(fault.Read), Struct: w.structName, Field: field}
	}
	return err
}

// A walker follows a path through a plan.
type walker struct {
	engine     *Engine
	node       *schema.Node
	held       []wire.Held
	structName string
	fields     []string
}

// settle goes through the pointers and interfaces before the value at a position.
func (w *walker) settle(at int) {
	for {
		last := len(w.held) - 1
		switch {
		case w.node.Kind == reflect.Pointer && !w.node.Endless:
			w.node = w.node.Elem
		case w.node.Kind == reflect.Interface && last >= 0 && w.held[last].Value == at:
			w.node, w.held = w.engine.view.Root(w.held[last].Type), w.held[:last]
		default:
			return
		}
	}
}

// enter reports false where the plan ends: at an unknown field, or at an interface.
func (w *walker) enter(step syntax.Step) bool {
	if w.node.Kind != reflect.Struct {
		if w.node.Elem == nil {
			return false
		}
		w.node = w.node.Elem
		return true
	}
	f := fieldFor(w.node, step.Key)
	if f == nil {
		return false
	}
	for _, embedded := range f.Embedded() {
		w.fields = append(w.fields, embedded.Name)
	}
	w.structName, w.fields, w.node = schema.ReflectType(w.node.Type).Name(), append(w.fields, f.Key), f.Node
	return true
}

func fieldFor(n *schema.Node, key string) *schema.Field {
	var folded *schema.Field
	for i := range n.Fields {
		if f := &n.Fields[i]; f.Key == key {
			return f
		} else if folded == nil && strings.EqualFold(f.Key, key) {
			folded = f
		}
	}
	return folded
}
