package emit

import (
	"bytes"
	"fmt"
	"go/format"
	"go/token"
	"go/types"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// An output is a file being written: its names, imports and notes, which all its formats share.
type output struct {
	File
	universe *typeinfo.Universe
	notes    []Note
	noted    map[Note]bool

	suffix   string          // of every name that the file declares
	declared map[string]bool // those names, and the imports'
	imports  map[string]importSpec
	locals

	registrations []*registration
	fileVar       string
	outlines      map[uint32]bool
	unchecked     map[string]string // why, by field ID

	inPacked bool // whether the format being written is a packed one
	body     code
	pending  []func(*code)
}

type importSpec struct{ name, packageName string }

// locals are the names of the variables in generated functions.
type locals struct{ d, e, i, k, v, n, ok, start, keys, field, left, seen, present, count, unknown, end, data, options, pointer string }

func newOutput(f File) *output {
	hash := fnv.New32a()
	hash.Write([]byte(f.Name))
	o := &output{
		File:      f,
		universe:  typeinfo.NewUniverse(f.Fset),
		noted:     map[Note]bool{},
		suffix:    fmt.Sprintf("_%06x", hash.Sum32()>>8),
		declared:  map[string]bool{},
		imports:   map[string]importSpec{},
		outlines:  map[uint32]bool{},
		unchecked: map[string]string{},
	}
	o.locals = locals{
		o.local("d"), o.local("e"), o.local("i"), o.local("k"), o.local("v"),
		o.local("n"), o.local("ok"), o.local("start"), o.local("keys"), o.local("field"),
		o.local("left"), o.local("seen"), o.local("present"), o.local("count"), o.local("unknown"), o.local("end"), o.local("data"),
		o.local("options"), o.local("pointer"),
	}
	o.fileVar = o.declare("kilnFile")
	return o
}

// local returns a variable's name that hides none of the user's types.
func (o *output) local(name string) string {
	for {
		if _, isType := o.Package.Scope().Lookup(name).(*types.TypeName); !isType {
			o.declared[name] = true
			return name
		}
		name += "_"
	}
}

// declare returns a new name at package level.
func (o *output) declare(stem string) string { return o.unique(stem, o.suffix) }

func (o *output) unique(stem, suffix string) string {
	name := stem + suffix
	for n := 2; o.declared[name] || o.Taken(name) || types.Universe.Lookup(name) != nil || name == "init"; n++ {
		name = stem + strconv.Itoa(n) + suffix
	}
	o.declared[name] = true
	return name
}

// importPath imports a package, and returns its name in this file.
func (o *output) importPath(path, packageName string) string {
	if _, ok := o.imports[path]; !ok {
		o.imports[path] = importSpec{o.unique(packageName, ""), packageName}
	}
	return o.imports[path].name
}

func (o *output) rt() string { return o.importPath(rtPath, "rt") }

// finish puts the file together, and formats it. The imports are known only once all else has been written.
func (o *output) finish(head []byte) ([]byte, []Note) {
	var file code
	file.line("%s\npackage %s\n", o.Header, o.Package.Name())
	o.writeImports(&file)
	source, err := format.Source(slices.Concat(file.Bytes(), head, o.body.Bytes()))
	if err != nil {
		o.note(token.NoPos, Error, "%s would not be valid Go, which is a bug in Kiln: %v", o.Name, err)
	}
	return source, o.notes
}

func (o *output) writeImports(c *code) {
	if len(o.imports) == 0 {
		return
	}
	c.line("import (")
	for _, standard := range []bool{true, false} {
		for _, path := range slices.Sorted(maps.Keys(o.imports)) {
			if first, _, _ := strings.Cut(path, "/"); strings.Contains(first, ".") == standard {
				continue
			}
			if spec := o.imports[path]; spec.name == spec.packageName && strings.HasSuffix("/"+path, "/"+spec.name) {
				c.line("%q", path)
			} else {
				c.line("%s %q", spec.name, path)
			}
		}
		c.line("")
	}
	c.line(")\n")
}

// predeclared spells a predeclared type, which the user's package may have hidden.
func (o *output) predeclared(name string) string {
	switch {
	case !o.Taken(name):
		return name
	case name == "any":
		return "interface{}"
	case name == "byte":
		return o.predeclared("uint8")
	case name == "rune":
		return o.predeclared("int32")
	}
	return o.importPath(builtinPath, "builtin") + "." + exported(name)
}

func (o *output) length(expression string) string {
	if o.Taken("len") {
		return o.importPath(builtinPath, "builtin") + ".Len(" + expression + ")"
	}
	return "len(" + expression + ")"
}

func (o *output) boolean(value bool) string {
	switch name := strconv.FormatBool(value); {
	case !o.Taken(name):
		return name
	case value:
		return "0 == 0"
	}
	return "0 != 0"
}

// later queues a declaration. Writing one may queue more.
func (o *output) later(write func(*code)) { o.pending = append(o.pending, write) }

func (o *output) drain() {
	for ; len(o.pending) > 0; o.pending = o.pending[1:] {
		o.pending[0](&o.body)
		o.body.line("")
	}
}

func (o *output) note(pos token.Pos, severity Severity, format string, args ...any) {
	if n := (Note{pos, severity, fmt.Sprintf(format, args...)}); !o.noted[n] {
		o.noted[n] = true
		o.notes = append(o.notes, n)
	}
}

func (o *output) failed() bool {
	return slices.ContainsFunc(o.notes, func(n Note) bool { return n.Severity == Error })
}

// code is Go source without its indents, which gofmt adds.
type code struct{ bytes.Buffer }

func (c *code) line(format string, args ...any) {
	fmt.Fprintf(c, format, args...)
	c.WriteByte('\n')
}

// list spells the braces of a composite literal, wrapped if it is long.
func list[T any](format string, items []T) string {
	const width = 100
	var lines []string
	line := ""
	for _, item := range items {
		text := fmt.Sprintf(format, item) + ", "
		if line != "" && len(line)+len(text) > width {
			lines, line = append(lines, line), ""
		}
		line += text
	}
	if lines == nil {
		return "{" + strings.TrimSuffix(line, ", ") + "}"
	}
	return "{\n" + strings.Join(append(lines, line), "\n") + "\n}"
}
