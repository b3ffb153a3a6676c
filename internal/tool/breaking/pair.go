package breaking

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/breaking/compare"
	"github.com/kiln/kiln/internal/tool/facts"
	"github.com/kiln/kiln/internal/tool/gen"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// This file decides which old type is compared with which new one, and in which formats.

// nameOf is the same for a type in both commits.
func nameOf(s gen.Subject) string { return s.Package.Types.Path() + " " + localName(s) }

func localName(s gen.Subject) string {
	return types.TypeString(s.Type, types.RelativeTo(s.Package.Types))
}

// counterparts returns the subjects of a program that have the name of s. A type that is not generated there takes the recipe of s.
func counterparts(p *facts.Program, s gen.Subject) (found []gen.Subject) {
	for _, other := range p.Subjects {
		if nameOf(other) == nameOf(s) {
			found = append(found, other)
		}
	}
	for _, pkg := range p.Packages {
		if found != nil || pkg.Types.Path() != s.Package.Types.Path() {
			continue
		}
		if declared, err := types.Eval(token.NewFileSet(), pkg.Types, token.NoPos, localName(s)); err == nil && declared.IsType() {
			s.Type, s.Package = declared.Type, pkg
			s.Pos = s.Type.(typeinfo.Named).Obj().Pos()
			return []gen.Subject{s}
		}
	}
	return found
}

// formatsOf returns the formats to check for the data of an old type.
func (r *run) formatsOf(s gen.Subject) (formats []*schema.Format) {
	for _, f := range catalog.All {
		isGenerated := func(s gen.Subject) bool { return slices.Contains(s.Formats, f.Name) }
		isListed := slices.Contains(r.Formats, f.Name)
		if isGenerated(s) && (isListed || r.Formats == nil) || isListed && !slices.ContainsFunc(r.old.Subjects, isGenerated) {
			formats = append(formats, f.Format)
		}
	}
	return formats
}

// compareAll calls explainOld if something in the old commit keeps a type from being compared.
func (r *run) compareAll(explainOld func()) {
	olds := slices.Clone(r.old.Subjects)
	var added []gen.Subject
	for _, s := range r.new.Subjects {
		switch earlier := counterparts(r.old, s); {
		case earlier == nil:
			added = append(added, s)
		case !slices.ContainsFunc(r.old.Subjects, func(old gen.Subject) bool { return nameOf(old) == nameOf(s) }):
			olds = append(olds, earlier...) // data may be older than the mark
		}
	}
	heirs, counted := r.findHeirs(added), map[string]bool{}
	for _, old := range olds {
		for _, format := range r.formatsOf(old) {
			n := r.old.Plan(format, old.Dialect).Root(r.old.Of(old.Type))
			if !r.old.CheckCompiles(n, old.Pos) {
				explainOld()
			} else if len(n.Problems()) == 0 { // or else it has written nothing
				counted[nameOf(old)] = true
				r.compareType(format, old, heirs[nameOf(old)], explainOld)
			}
		}
	}
	r.compared = len(counted)
}

func (r *run) compareType(format *schema.Format, old gen.Subject, heir []gen.Subject, explainOld func()) {
	candidates := append(counterparts(r.new, old), heir...)
	if candidates == nil {
		r.noteRemoved(format, old)
		return
	}
	// Of several recipes for one type, that which is still the same reads the old data.
	s := candidates[max(0, slices.IndexFunc(candidates, func(s gen.Subject) bool { return slices.Contains(s.Formats, format.Name) }))]
	if at := slices.IndexFunc(candidates, func(s gen.Subject) bool { return s.Dialect == old.Dialect && slices.Contains(s.Formats, format.Name) }); at >= 0 {
		s = candidates[at]
	}
	n := r.new.Plan(successor(format, s), s.Dialect).Root(r.new.Of(s.Type))
	for _, problem := range n.Problems() {
		r.new.Report(problem, token.Position{})
	}
	if !r.new.CheckCompiles(n, s.Pos) || len(n.Problems()) > 0 {
		return
	}
	backward, errs := r.changes(format, old, s, false)
	forward, _ := r.changes(format, old, s, true)
	for _, err := range errs {
		if fromOld, ok := err.(oldError); ok {
			r.old.Report(fromOld.error, token.Position{})
			explainOld()
		} else {
			r.new.Report(err, r.new.Position(s.Pos))
		}
	}
	for _, change := range backward {
		r.note(format, s, change, false)
	}
	for _, change := range forward {
		if change.Rule.IsRefusal() {
			r.note(format, s, change, true)
		}
	}
}

// successor returns the format that now reads what another has written. A type may have moved from one JSON to the other.
func successor(format *schema.Format, s gen.Subject) *schema.Format {
	other := map[*schema.Format]*schema.Format{schema.JSON: schema.JSONv2, schema.JSONv2: schema.JSON}[format]
	if other != nil && slices.Contains(s.Formats, other.Name) && !slices.Contains(s.Formats, format.Name) {
		return other
	}
	return format
}

// An oldError has a position in the old commit.
type oldError struct{ error }

// An oldSource marks its errors.
type oldSource struct{ *facts.Program }

func (s oldSource) Union(t schema.Type) (*about.Union, error) {
	union, err := s.Program.Union(t)
	if err != nil {
		err = oldError{err}
	}
	return union, err
}

// changes compares in one direction: new data and old readers if forward is set.
func (r *run) changes(format *schema.Format, old, s gen.Subject, forward bool) ([]compare.Change, []error) {
	before := compare.Version{Plan: r.old.Plan(format, old.Dialect), JSON: r.old.Plan(schema.JSON, old.Dialect), Source: oldSource{r.old}}
	after := compare.Version{Plan: r.new.Plan(successor(format, s), s.Dialect), JSON: r.new.Plan(schema.JSON, s.Dialect), Source: r.new}
	if forward {
		return compare.Types(format, after, before, r.new.Of(s.Type), r.old.Of(old.Type))
	}
	return compare.Types(format, before, after, r.old.Of(old.Type), r.new.Of(s.Type))
}
