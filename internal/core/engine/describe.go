package engine

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/model/schema"
)

// A UserError carries the error of a user's method out of an engine, to be returned
// bare. Struct and Field are what encoding/json adds if it is an UnmarshalTypeError.
type UserError struct {
	Err           error
	Struct, Field string
	// Placed is the same error as a type mismatch with its path, which is how a stream's record has it.
	Placed *kiln.Error
}

// NewUserError returns the error of a user's method, which is the cause of placed.
func NewUserError(placed *kiln.Error) *UserError {
	placed.Kind = kiln.KindTypeMismatch
	return &UserError{Err: placed.Err, Placed: placed}
}

func (e *UserError) Error() string { return e.Err.Error() }

// A Description is a fault with all that follows from its place.
type Description struct {
	// Error lacks its cause if the fault has Found set.
	*kiln.Error
	// Struct names the innermost struct type, and Field has the keys and embedded structs down to the field.
	Struct, Field string
}

// Describe turns a fault into an error. The primitives know only a position;
// the steps to it are followed through the plan to find the Go type and field.
// Generated code and the engine share this, so their errors cannot differ.
func (t *Type[E, K, D]) Describe(fault *call.Fault, steps []place.Step) Description {
	w := walker{root: t.Engine.View.Root, decodedAs: t.Engine.decodedAs, format: t.Engine.Format, node: t.Node, held: fault.Held}
	for n := range steps {
		unknown := fault.Kind == kiln.KindUnknownField && n == len(steps)-1
		w.settle(steps[n].Container)
		if unknown || !w.enter(&steps[n]) {
			break
		}
	}
	declared := w.node
	w.settle(fault.Value)

	err := &kiln.Error{Kind: fault.Kind, Offset: int64(fault.At), Path: place.Path(steps), Type: fault.Type, Err: fault.Err}
	if fault.AsDeclared {
		err.Type = schema.ReflectType(declared.Type)
	} else if err.Type == nil {
		err.Type = schema.ReflectType(w.node.Type)
	}
	if fault.Err != nil && !fault.Verbatim && !fault.FromUser {
		err.Err = fmt.Errorf("%s: %w", w.format.Name, fault.Err)
	}
	return Description{err, w.structName, strings.Join(w.fields, ".")}
}

// decodedAs returns the node by which a value of n is decoded.
func (g *Engine[E, K, D]) decodedAs(n *schema.Node) *schema.Node {
	if g.Family.DecodedAs == nil {
		return n
	}
	return g.Family.DecodedAs(g, n)
}

// A walker follows a path through a plan.
type walker struct {
	root       func(reflect.Type) *schema.Node
	decodedAs  func(*schema.Node) *schema.Node
	format     *schema.Format
	node       *schema.Node
	held       []call.Held
	structName string
	fields     []string
}

// settle goes through the pointers, Opts and interfaces before the value at a position.
func (w *walker) settle(at int) {
	for {
		switch last := len(w.held) - 1; {
		case w.node.Kind == reflect.Pointer && !w.node.Endless, w.node.Builtin == schema.Opt:
			w.node = w.node.Elem
		case last >= 0 && w.held[last].Value == at:
			w.node, w.held = w.root(w.held[last].Type), w.held[:last]
		default:
			w.node = w.decodedAs(w.node)
			return
		}
	}
}

// enter names the step if it is a field's place in an array. It reports false at an unknown field.
// Inside an interface or a type that reads itself it stays put, since a later value may be held again.
func (w *walker) enter(step *place.Step) bool {
	switch n := w.node; {
	case n.Decode != schema.NoMethod:
	case step.InKey && n.Key != nil:
		w.node = n.Key
	case n.Elem != nil:
		w.node = n.Elem
	case n.Kind == reflect.Struct:
		f := w.fieldFor(step)
		if f == nil && n.Unknown != nil {
			w.node = n.Unknown.Node.Elem
			return true
		} else if f == nil {
			return false
		}
		if !step.IsKey {
			step.Key, step.IsKey = f.Key, true
		}
		for _, embedded := range f.Embedded() {
			w.fields = append(w.fields, embedded.Name)
		}
		w.structName, w.fields, w.node = schema.ReflectType(n.Type).Name(), append(w.fields, f.Key), f.Node
	}
	return true
}

func (w *walker) fieldFor(step *place.Step) *schema.Field {
	fields := w.node.Fields
	if !step.IsKey {
		if step.InKey || step.Index >= len(fields) {
			return nil
		}
		return &fields[step.Index]
	}
	var folded *schema.Field
	folds := func(key string) bool { return strings.EqualFold(key, step.Key) }
	for i := range fields {
		if f := &fields[i]; f.HasKey(step.Key) {
			return f
		} else if folded == nil && !w.format.Packed && !w.node.Rules.CaseSensitive && (folds(f.Key) || slices.ContainsFunc(f.Aliases, folds)) {
			folded = f
		}
	}
	return folded
}
