package emit

import (
	"fmt"
	"go/format"
	"go/scanner"
	"go/token"
	"go/types"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// An Output is a file being written: its names, imports and notes, which all its formats share.
type Output struct {
	File
	universe *typeinfo.Universe
	notes    []Note
	noted    map[Note]bool

	suffix   string          // of every name that the file declares
	declared map[string]bool // those names, and the imports'
	locals   map[string]bool // the variables of its functions
	imports  map[string]importSpec
	aliases  []typeAlias

	registrations []*registration
	fileVar       string
	outlines      map[uint32]bool
	unchecked     map[string]string // why a field's type may differ between builds, by its ID
	uncheckedIDs  []string

	declarations []*declaration
	names        map[declarationKey]string
	body         Code
}

type importSpec struct{ name, packageName string }

// A typeAlias stands for one of the user's types whose own name means something else in generated code.
type typeAlias struct{ name, target, typeArguments string }

func newOutput(f File) *Output {
	hash := fnv.New32a()
	hash.Write([]byte(f.Name))
	o := &Output{
		File:      f,
		universe:  typeinfo.NewUniverse(f.Fset),
		noted:     map[Note]bool{},
		suffix:    fmt.Sprintf("_%06x", hash.Sum32()>>8),
		declared:  map[string]bool{},
		locals:    map[string]bool{},
		names:     map[declarationKey]string{},
		imports:   map[string]importSpec{},
		outlines:  map[uint32]bool{},
		unchecked: map[string]string{},
	}
	o.universe.Complete = f.Complete
	o.fileVar = o.declare("kilnFile")
	return o
}

func (o *Output) reserve(locals []string) {
	for _, name := range locals {
		o.locals[name] = true
	}
}

// isReserved reports whether generated code may mean a variable or something predeclared by a name.
func (o *Output) isReserved(name string) bool {
	return o.locals[name] || types.Universe.Lookup(name) != nil
}

func (o *Output) isTaken(name string) bool {
	_, taken := o.Taken[name]
	return taken
}

// declare returns a new name at package level.
func (o *Output) declare(stem string) string { return o.unique(stem, o.suffix) }

func (o *Output) unique(stem, suffix string) string {
	name := stem + suffix
	for n := 2; o.declared[name] || o.isTaken(name) || o.isReserved(name) || name == "init"; n++ {
		name = stem + strconv.Itoa(n) + suffix
	}
	o.declared[name] = true
	return name
}

// aliasOf returns another name for a type of the user's package.
func (o *Output) aliasOf(target, typeArguments string) string {
	for _, alias := range o.aliases {
		if alias.target == target && alias.typeArguments == typeArguments {
			return alias.name
		}
	}
	name := o.declare("kilnType" + Title(target))
	o.aliases = append(o.aliases, typeAlias{name, target, typeArguments})
	return name
}

// Import imports a package, and returns its name in this file.
func (o *Output) Import(path, packageName string) string {
	if _, ok := o.imports[path]; !ok {
		o.imports[path] = importSpec{o.unique(packageName, ""), packageName}
	}
	return o.imports[path].name
}

// RT spells a name of package rt.
func (o *Output) RT(name string) string { return o.Import(rtPath, "rt") + "." + name }

// FileVar returns the variable that describes the file to the runtime.
func (o *Output) FileVar() string { return o.fileVar }

// Any spells the empty interface. Many packages that are older than the name any declare it themselves.
func (o *Output) Any() string {
	if o.isTaken("any") {
		return "interface{}"
	}
	return "any"
}

// hiddenName returns a predeclared name that the code uses, and that the user's package declares too.
// Looking for these in the finished text lets the emitters write int, len and nil without a thought.
func (o *Output) hiddenName() (name string, found bool) {
	text := slices.Clone(o.body.Bytes())
	for _, alias := range o.aliases {
		text = append(text, alias.typeArguments...)
	}
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	for previous := token.ILLEGAL; previous != token.EOF; {
		_, tok, name := s.Scan()
		if tok == token.IDENT && previous != token.PERIOD && o.isTaken(name) && types.Universe.Lookup(name) != nil {
			return name, true
		}
		previous = tok
	}
	return "", false
}

// finish puts the file together, and formats it. The imports are known only once all else has been written.
func (o *Output) finish(preamble string) ([]byte, []Note) {
	var top Code
	top.Line("%s\npackage %s\n", o.Header, o.Package.Name())
	o.writeImports(&top)
	top.Line("%s", preamble)
	for _, alias := range o.aliases {
		top.Line("type %s = %s%s\n", alias.name, alias.target, alias.typeArguments)
	}
	source, err := format.Source(slices.Concat(top.Bytes(), o.body.Bytes()))
	if err != nil {
		o.Notef(token.NoPos, Error, "%s would not be valid Go, which is a bug in Kiln: %v", o.Name, err)
	}
	if o.failed() {
		return nil, o.notes
	}
	return source, o.notes
}

// writeImports writes two groups, the standard library first.
func (o *Output) writeImports(c *Code) {
	if len(o.imports) == 0 {
		return
	}
	var standard, others Code
	for _, path := range slices.Sorted(maps.Keys(o.imports)) {
		group := &standard
		if host, _, _ := strings.Cut(path, "/"); strings.Contains(host, ".") {
			group = &others
		}
		if spec := o.imports[path]; spec.name == spec.packageName && strings.HasSuffix("/"+path, "/"+spec.name) {
			group.Line("%q", path)
		} else {
			group.Line("%s %q", spec.name, path)
		}
	}
	c.Line("import (\n%s\n%s)\n", &standard, &others)
}

// Notef tells the user something, once.
func (o *Output) Notef(pos token.Pos, severity Severity, format string, args ...any) {
	if n := (Note{pos, severity, fmt.Sprintf(format, args...)}); !o.noted[n] {
		o.noted[n] = true
		o.notes = append(o.notes, n)
	}
}

func (o *Output) failed() bool {
	return slices.ContainsFunc(o.notes, func(n Note) bool { return n.Severity == Error })
}
