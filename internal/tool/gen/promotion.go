package gen

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// Go promotes the methods of -std-marshalers to a struct that embeds their type, so other libraries
// would write and read that type alone. A method cannot tell that it was promoted, which leaves it to this check.

// checkPromotions reports the structs that would lose fields, in all packages of the main modules.
func (r *run) checkPromotions(folders []*folder) error {
	givers := map[string][]*job{} // by tags
	for _, f := range folders {
		for _, j := range f.jobs {
			if j.build != nil && givesStdMethods(j.Recipe) {
				givers[j.Tags] = append(givers[j.Tags], j)
			}
		}
	}
	for tags, jobs := range givers {
		if err := r.checkPromotionsOf(jobs, tags, folders); err != nil {
			return err
		}
	}
	return nil
}

func givesStdMethods(rec recipe.Recipe) bool { return rec.StdMarshalers && !isTool(rec) }

func (r *run) checkPromotionsOf(givers []*job, tags string, folders []*folder) error {
	var dirs []string
	for _, j := range givers {
		dirs = append(dirs, j.folder.Path)
	}
	dependents, err := load.Dependents(dirs, tags)
	if err != nil {
		return err
	}
	given := givenMethods{}
	var suspects []string
	var targets []load.Target
	for _, d := range dependents {
		f, err := r.folderAt(d.Dir, folders)
		if err != nil {
			return err
		}
		given.add(d.ImportPath, f)
		if slices.ContainsFunc(f.Sources, (*source.File).Embeds) {
			suspects = append(suspects, d.Dir)
			targets = append(targets, load.Target{Dir: d.Dir, Bodies: true})
		}
	}
	if len(suspects) == 0 {
		return nil
	}
	build, err := load.List(r.parser, tags, suspects, nil)
	if err == nil {
		err = build.Prepare(targets)
	}
	if err != nil {
		return err
	}
	for _, dir := range suspects {
		pkg, err := build.Package(dir, source.Main)
		if err != nil {
			return err
		}
		r.reportPromotions(pkg, given)
	}
	return nil
}

// folderAt returns one of the run's folders, or else reads the directory, whose own faults are not this run's to report.
func (r *run) folderAt(dir string, folders []*folder) (*folder, error) {
	if i := slices.IndexFunc(folders, func(f *folder) bool { return f.Path == dir }); i >= 0 {
		return folders[i], nil
	}
	read, err := r.parser.Folder(dir, new(report.Log))
	return &folder{Folder: read}, err
}

// givenMethods has the methods that types get from -std-marshalers, by package path and name.
// The type checker cannot say, since it sees no output.
type givenMethods map[[2]string]schema.Method

// add takes in what f has after this run, or will have once its go:generate lines have run.
func (g givenMethods) add(path string, f *folder) {
	jobs := slices.Clone(f.jobs)
	for _, line := range f.Lines {
		jobs = append(jobs, f.newJob(line.Record.Recipe, line.Record.Tags))
	}
	for _, old := range f.untouched() {
		if old.Err == nil {
			jobs = append(jobs, f.newJob(old.Record.Recipe, old.Record.Tags))
		}
	}
	for _, j := range jobs {
		for _, t := range j.types {
			if givesStdMethods(j.Recipe) && slices.Contains(j.formats(t), schema.JSON.Name) {
				g[[2]string{path, t.Name()}] |= emit.StdMethods(j.Recipe.Only)
			}
		}
	}
}

func (g givenMethods) has(t types.Type, m schema.Method) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Parent() == named.Obj().Pkg().Scope() &&
		g[[2]string{named.Obj().Pkg().Path(), named.Obj().Name()}].Has(m) && emit.TakesStdMethods(named)
}

// giver returns the embedded type whose generated method the struct t would inherit, or nil.
func (g givenMethods) giver(t types.Type, m schema.Method) types.Type {
	_, handWritten, _ := types.LookupFieldOrMethod(t, true, nil, m.String())
	level := []types.Type{t}
	seen := map[types.Type]bool{}
	// A hand-written method hides the generated ones from its own depth down.
	for depth := 1; len(level) > 0 && depth != len(handWritten); depth++ {
		givers := filter(level, func(t types.Type) bool { return g.has(t, m) })
		if len(givers) == 1 && depth > 1 {
			return givers[0]
		} else if len(givers) > 0 { // t has its own, or the selector is ambiguous
			return nil
		}
		var next []types.Type
		for _, t := range level {
			if !seen[t] {
				seen[t] = true
				for _, embedded := range typeinfo.Embedded(t) {
					next = append(next, embedded)
				}
			}
		}
		level = next
	}
	return nil
}

func (r *run) reportPromotions(pkg *load.Package, given givenMethods) {
	for _, file := range pkg.Syntax {
		named := map[ast.Expr]bool{} // struct literals that have been judged as the type that they declare
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.TypeSpec:
				if declared := pkg.Defs[node.Name]; declared != nil && !node.Assign.IsValid() {
					named[node.Type] = true
					r.reportPromotion(node, "type "+node.Name.Name, declared.Type(), given)
				}
			case *ast.StructType:
				if t := pkg.Exprs[node].Type; t != nil && !named[node] {
					r.reportPromotion(node, "this struct", t, given)
				}
			}
		}
	}
}

func (r *run) reportPromotion(at ast.Node, what string, t types.Type, given givenMethods) {
	for _, m := range []schema.Method{schema.MarshalJSON, schema.UnmarshalJSON} {
		giver := given.giver(t, m)
		if giver == nil {
			continue
		}
		if lost := r.fieldBeside(t, giver); lost != "" {
			r.log.Errorf(r.position(at.Pos()), "%s would inherit the generated %v of %s, so libraries other than Kiln would drop its field %s; "+
				"give the embedded field a name, or declare the type at package level and generate it with -std-marshalers too",
				what, m, types.TypeString(giver, (*types.Package).Name), lost)
			return
		}
	}
}

// fieldBeside returns the name of a field that JSON has for t and that does not come from an embedded type, or "".
func (r *run) fieldBeside(t, embedded types.Type) string {
	universe := typeinfo.NewUniverse(r.parser.Fset)
	inherited := func(step schema.Step) bool {
		return step.Embedded && types.Identical(typeinfo.WithoutPointer(typeinfo.Go(step.Type)), embedded)
	}
	for f := range schema.NewPlan(schema.JSON, schema.Dialect{}).Root(universe.Of(t)).Members() {
		if !slices.ContainsFunc(f.Path, inherited) {
			return f.Declared().Name
		}
	}
	return ""
}
