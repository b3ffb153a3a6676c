package breaking

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/breaking/compare"
	"github.com/kiln/kiln/internal/tool/gen"
	"github.com/kiln/kiln/internal/tool/gen/report"
)

// This file words the changes, each once for all its formats, unless it has been accepted.

type finding struct {
	wording
	formats []string
}

type wording struct {
	pos token.Position
	// owner is the name of a type, and part that of a field, a variant or a constant of it, if any.
	owner, part  string
	rule         compare.Rule
	what, remedy string
	forward      bool
	// hasDeclaration says that there is a type to put a directive on.
	hasDeclaration bool
}

// subject returns the changed part, as in Order.Note.
func (w wording) subject() string { return strings.TrimSuffix(w.owner+"."+w.part, ".") }

// word returns what a directive says to accept the change.
func (w wording) word() string {
	return strings.TrimPrefix(strings.Join(strings.Fields(w.part), "_")+":"+string(w.rule), ":")
}

// id returns what the flag says.
func (w wording) id() string {
	if w.part == "" {
		return w.owner + ":" + w.word()
	}
	return w.owner + "." + w.word()
}

func (r *run) note(format *schema.Format, root gen.Subject, change compare.Change, forward bool) {
	place := change.Reader
	if forward {
		place = change.Writer
	}
	w := wording{
		pos: cmp.Or(r.new.TypePosition(place.Type), r.new.Position(root.Pos)), owner: cmp.Or(place.Type.Name(), localName(root)), part: change.Name,
		rule: change.Rule, what: change.What, remedy: change.Remedy, forward: forward, hasDeclaration: true,
	}
	accepted := r.new.Accepted(place.Type)
	if place.Field != nil {
		w.pos, accepted = r.new.FieldPosition(*place.Field), slices.Concat(accepted, r.new.Accepted(place.Field.Owner))
	}
	if !slices.Contains(accepted, w.word()) {
		r.add(format, w)
	}
}

func (r *run) noteRemoved(format *schema.Format, old gen.Subject) {
	w := wording{
		owner: localName(old), rule: compare.Removed,
		what: "the type is gone from " + old.Package.Types.Path(), remedy: "if it has a new name, leave an alias of that behind",
	}
	for _, pkg := range r.new.Packages {
		if pkg.Types.Path() == old.Package.Types.Path() && len(pkg.Syntax) > 0 {
			w.pos = r.new.Position(pkg.Syntax[0].Package)
		}
	}
	r.add(format, w)
}

func (r *run) add(format *schema.Format, w wording) {
	if slices.Contains(r.Accept, w.id()) {
		r.accepted = append(r.accepted, w.id())
		return
	}
	at := slices.IndexFunc(r.findings, func(f *finding) bool { return f.wording == w })
	if at < 0 {
		at, r.findings = len(r.findings), append(r.findings, &finding{wording: w})
	}
	if f := r.findings[at]; !slices.Contains(f.formats, format.Name) {
		f.formats = append(f.formats, format.Name)
	}
}

func (r *run) report() {
	for _, id := range r.Accept {
		if !slices.Contains(r.accepted, id) {
			r.log.Warnf(token.Position{}, "-accept %s matches no change", id)
		}
	}
	broken := map[string]bool{}
	for _, f := range r.findings {
		broken[f.subject()] = broken[f.subject()] || !f.forward && f.rule != compare.Unchecked
	}
	for _, f := range r.findings {
		acceptance := "-accept " + f.id()
		if f.hasDeclaration {
			acceptance = fmt.Sprintf("//kiln:accept %s above %s", f.word(), f.owner)
		}
		level, lead, remedy := report.Error, "old data", f.remedy
		switch {
		case f.forward && broken[f.subject()]: // which says enough
			continue
		case f.forward:
			lead, remedy = "old readers would refuse new data", "update all readers before any writer"
			if !r.Both {
				level = report.Warning
			}
		case f.rule == compare.Unchecked:
			level = report.Warning
		}
		r.log.Add(level, f.pos, "%s: %s in %s: %s; %s (to accept this: %s)", f.subject(), lead, strings.Join(f.formats, ", "), f.what, remedy, acceptance)
	}
}
