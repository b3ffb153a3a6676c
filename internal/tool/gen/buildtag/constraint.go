// Package buildtag reads build constraints, combines them and tells when one implies another.
package buildtag

import (
	"go/ast"
	"go/build/constraint"
	"go/version"
	"strings"
)

// minGo is the oldest release that builds Kiln's runtime, and so its output.
const minGo = "go1.26"

// A Constraint says in which builds a file is compiled. The zero value is all of them.
type Constraint struct {
	expr constraint.Expr
}

// Parse reads the expression of a //go:build line. An empty one is the zero Constraint.
func Parse(text string) (Constraint, error) {
	if strings.TrimSpace(text) == "" {
		return Constraint{}, nil
	}
	expr, err := constraint.Parse("//go:build " + text)
	if err != nil {
		return Constraint{}, err
	}
	return Constraint{raiseReleases(expr)}, nil
}

// OfFile returns all that constrains a file: its build lines, its name and an import of "C".
func OfFile(name string, file *ast.File) Constraint {
	c := Constraint{}.And(ofComments(file)).And(OfName(name))
	for _, spec := range file.Imports {
		if spec.Path.Value == `"C"` {
			return c.And(tag("cgo"))
		}
	}
	return c
}

// OfName returns the constraint that a name such as conn_linux.go implies.
func OfName(name string) Constraint {
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")[1:]
	n := len(words)
	switch {
	case n >= 2 && isOS(words[n-2]) && isArch(words[n-1]):
		return tag(words[n-2]).And(tag(words[n-1]))
	case n >= 1 && (isOS(words[n-1]) || isArch(words[n-1])):
		return tag(words[n-1])
	}
	return Constraint{}
}

// ofComments reads the //go:build line or, failing that, the older +build lines.
func ofComments(file *ast.File) Constraint {
	var old Constraint
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		for _, comment := range group.List {
			expr, err := constraint.Parse(comment.Text)
			switch {
			case err != nil:
			case constraint.IsGoBuild(comment.Text):
				return Constraint{raiseReleases(expr)}
			case group != file.Doc:
				old = old.And(Constraint{raiseReleases(expr)})
			}
		}
	}
	return old
}

// Without returns the constraint that holds unless a tag is set.
func Without(name string) Constraint { return Constraint{&constraint.NotExpr{X: tag(name).expr}} }

func tag(name string) Constraint { return Constraint{&constraint.TagExpr{Tag: name}} }

// raiseReleases replaces older release tags by minGo. They mean the same
// wherever the runtime builds, but would lower the output's language version.
func raiseReleases(expr constraint.Expr) constraint.Expr {
	eachTag(expr, func(t *constraint.TagExpr) {
		if version.IsValid(t.Tag) && version.Compare(t.Tag, minGo) < 0 {
			t.Tag = minGo
		}
	})
	return expr
}

func eachTag(expr constraint.Expr, visit func(*constraint.TagExpr)) {
	switch e := expr.(type) {
	case *constraint.TagExpr:
		visit(e)
	case *constraint.NotExpr:
		eachTag(e.X, visit)
	case *constraint.AndExpr:
		eachTag(e.X, visit)
		eachTag(e.Y, visit)
	case *constraint.OrExpr:
		eachTag(e.X, visit)
		eachTag(e.Y, visit)
	}
}

// IsZero reports whether c is the zero Constraint.
func (c Constraint) IsZero() bool { return c.expr == nil }

// And returns the constraint that holds where both do, leaving out one that the other implies.
func (c Constraint) And(d Constraint) Constraint {
	switch {
	case c.Implies(d):
		return c
	case d.Implies(c):
		return d
	}
	return Constraint{&constraint.AndExpr{X: c.expr, Y: d.expr}}
}

// String returns the expression as a //go:build line spells it, or "" for the zero Constraint.
func (c Constraint) String() string {
	if c.IsZero() {
		return ""
	}
	return c.expr.String()
}
