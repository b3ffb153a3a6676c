// Package registry records the generated code that is linked into the program,
// and checks on first use that it still matches its types.
package registry

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln/internal/model/schema"
)

// A File describes one generated file.
type File struct {
	Path      string
	Dialect   schema.Dialect
	Outlines  []uint32 // see schema.Outline
	Unchecked []string // see schema.Fingerprint
}

// An Entry is the code that one file holds for one type and format.
type Entry struct {
	File        File
	Type        reflect.Type
	Format      *schema.Format
	Fingerprint uint64
	// Code is of a type that the format's engine knows.
	Code any

	checked, current bool
}

type planKey struct {
	format  *schema.Format
	dialect schema.Dialect
}

// keyOf gives both spellings of the default dialect one key, so that they find the same code.
func keyOf(format *schema.Format, dialect schema.Dialect) planKey {
	if !dialect.Rules.IsForeign() && dialect.Tags == strings.Join(format.TagKeys, ",") {
		dialect.Tags = ""
	}
	return planKey{format, dialect}
}

type entryKey struct {
	planKey
	typ reflect.Type
}

var (
	mu      sync.Mutex
	entries []*Entry
	byType  = map[entryKey][]*Entry{}
	plans   = map[planKey]*schema.Plan{}

	generation atomic.Uint32
)

// Add registers generated code. Several files may register one type.
func Add(e *Entry) {
	mu.Lock()
	defer mu.Unlock()
	key := entryKey{keyOf(e.Format, e.File.Dialect), e.Type}
	demanded := isOnDemand(e.File)
	if demanded && slices.ContainsFunc(byType[key], func(other *Entry) bool { return other.File.Path == e.File.Path }) {
		return // such a type registers itself whenever it is asked
	}
	byType[key] = append(byType[key], e)
	entries = append(entries, e)
	if !demanded { // or else nothing can have missed it
		generation.Add(1)
	}
}

// Generation changes with every registration. Whatever was compiled under an
// earlier one may have missed generated code, and must be compiled again.
func Generation() uint32 { return generation.Load() }

// A View gives the plans and the generated code of one format and dialect.
// It is safe for concurrent use.
type View struct{ key planKey }

// For returns the view of a format and dialect.
func For(format *schema.Format, dialect schema.Dialect) View { return View{keyOf(format, dialect)} }

// Root is [schema.Plan.Root].
func (v View) Root(t reflect.Type) *schema.Node { return plan(v, (*schema.Plan).Root, t) }

// Member is [schema.Plan.Member].
func (v View) Member(t reflect.Type) *schema.Node { return plan(v, (*schema.Plan).Member, t) }

// Generated is [schema.Plan.Generated].
func (v View) Generated(t reflect.Type) *schema.Node { return plan(v, (*schema.Plan).Generated, t) }

// Forms is [schema.Plan.Forms].
func (v View) Forms(t reflect.Type) *schema.Forms { return plan(v, (*schema.Plan).Forms, t) }

// plan calls a method of the view's plan, which is not safe for concurrent use.
func plan[R any](v View, method func(*schema.Plan, schema.Type) R, t reflect.Type) R {
	mu.Lock()
	defer mu.Unlock()
	return method(planOf(v.key), schema.Reflect(t))
}

// Code returns the current generated code that was written for exactly this node.
func (v View) Code(n *schema.Node) []any {
	t := schema.ReflectType(n.Type)
	demand(t)
	mu.Lock()
	defer mu.Unlock()
	var code []any
	for _, e := range byType[entryKey{v.key, t}] {
		if e.node() == n && e.isCurrent() {
			code = append(code, e.Code)
		}
	}
	return code
}

func planOf(key planKey) *schema.Plan {
	if plans[key] == nil {
		plans[key] = schema.NewPlan(key.format, key.dialect)
	}
	return plans[key]
}

func (e *Entry) node() *schema.Node {
	return planOf(keyOf(e.Format, e.File.Dialect)).Generated(schema.Reflect(e.Type))
}

func (e *Entry) isCurrent() bool {
	if !e.checked {
		e.checked = true
		e.current = schema.Fingerprint(e.node(), e.File.Unchecked) == e.Fingerprint
	}
	return e.current
}
