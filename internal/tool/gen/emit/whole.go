package emit

import (
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// This file serves the formats that generate a type whole, or else leave all of it to the engine.

// whyNotField returns why code for a field might not compile later, or in another build.
func (u *unit) whyNotField(f *schema.Field) string {
	if declared := typeinfo.Var(f.Declared()); !u.isLocal(declared) && holdsStructLiteral(declared.Type()) {
		return describeField(f) + " has a struct literal, which could not be named once its package added a field"
	}
	return u.unchecked[f.Declared().ID()]
}

// noteFlaw warns of a type that the unit's format cannot hold.
func (u *unit) noteFlaw(r *root, flaw *schema.Flaw, verdict string) {
	pos := r.Pos
	if flaw.Field != nil && u.isLocal(typeinfo.Var(flaw.Field.Declared())) {
		pos = positionOf(flaw.Field.Declared(), pos)
	}
	u.note(pos, Warning, "type %v %s %s: %v", r.node.Type, verdict, u.format.Name, flaw)
}

// leaves reports whether there is a reason to leave a type to the engine, and notes it.
func (u *unit) leaves(r *root, why string) bool {
	if why != "" {
		u.note(r.Pos, Fallback, "type %v is left to the engine: %s", r.node.Type, why)
	}
	return why != ""
}
