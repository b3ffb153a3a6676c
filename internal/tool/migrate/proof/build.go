package proof

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gotool"
	"github.com/kiln/kiln/internal/tool/migrate/legacy"
	"github.com/kiln/kiln/internal/tool/migrate/module"
	"github.com/kiln/kiln/internal/tool/migrate/probe"
	"github.com/kiln/kiln/internal/tool/migrate/query"
)

// A Subject is a type whose encoding by one of the libraries must stay.
type Subject struct {
	Tool *legacy.Tool
	Type types.Type
	Pos  token.Position
	// Package is where the type is spelled: the site's package, or its external tests.
	Package *types.Package
	// Locals holds the types that it needs and that functions declare, in the order of the source.
	Locals []*types.TypeName
}

func (s *Subject) String() string { return query.TypeText(s.Type) }

// A Site is a folder under one build, and the subjects that can be spelled there.
type Site struct {
	Build    module.Build
	Dir      string
	Path     string // of the package that is no external test
	Name     string
	Subjects []*Subject
	// NeedsTests says that some subject, or its methods, are in a test file.
	NeedsTests bool
}

// A Handle is a format with its options, as the proof makes it.
type Handle struct {
	Type string
	// Settings are statements, such as "WriteExt = true".
	Settings []string
}

func (h Handle) String() string {
	return h.Type + "{" + strings.ReplaceAll(strings.Join(h.Settings, ", "), " = ", ": ") + "}"
}

const (
	// probeName is the probe's folder in the module, and the start of the names that the harness declares.
	probeName = "kilnproof"
	// languageLine lets the files use today's Go in a module whose go line is older.
	languageLine = "//go:build go1.26\n\n"
)

// A Side is the module with its old code, or with its new.
type Side struct {
	Root     string
	Env      []string
	Flags    []string // of go test
	Migrated bool
	// Replaced holds other contents for some of its files, or nil to hide them.
	Replaced map[string][]byte
}

// pathOf returns the import path that a package has on this side.
func (side Side) pathOf(path string) string {
	if t := legacy.ToolOwning(path); t != nil && side.Migrated {
		return t.Compat + strings.TrimPrefix(path, t.Library)
	}
	return path
}

// A Harness is what all builds of the probe share.
type Harness struct {
	Module  *module.Module
	Handles []Handle
	// Variables returns the names of those in a package whose Handles are to be used as they are.
	Variables func(pkg *types.Package, withTests bool) []string
}

// Build builds package probe into the test binary of a site, for one side, in a new folder at work.
// Its files exist only in an overlay, so no module is touched.
func (h Harness) Build(ctx context.Context, site *Site, side Side, work string) (program string, err error) {
	dir := side.Root + strings.TrimPrefix(site.Dir, h.Module.Root)
	overlay, err := h.probeSource(site, side)
	if err != nil {
		return "", err
	}
	// The external tests are initialised last, and these files last among theirs.
	overlay[filepath.Join(dir, "zz_"+probeName+"_test.go")] = h.registration(site, side, false)
	overlay[filepath.Join(dir, "zz_"+probeName+"_external_test.go")] = h.registration(site, side, true)
	for path, content := range overlay {
		overlay[path] = append([]byte(languageLine), content...)
	}
	maps.Copy(overlay, side.Replaced)

	present, err := source.GoFiles(dir)
	if err := errors.Join(err, os.MkdirAll(work, 0o777)); err != nil {
		return "", err
	}
	for _, path := range present {
		if strings.HasSuffix(path, "_test.go") && !site.NeedsTests {
			overlay[path] = nil // so that the tests need not compile
		}
	}
	return gotool.BuildTest(ctx, side.Root, side.Env, overlay, work, slices.Concat(side.Flags, site.Build.Flags(), []string{site.Path})...)
}

// probeSource returns the files of package probe, with the ways of the tools that a site needs.
func (h Harness) probeSource(site *Site, side Side) (gotool.Overlay, error) {
	files := gotool.Overlay{}
	names, _ := fs.Glob(probe.Source, "*.go") // embedded files cannot fail
	for _, name := range names {
		files[filepath.Join(side.Root, probeName, name)], _ = probe.Source.ReadFile(name)
	}
	for _, t := range legacy.Tools {
		if !site.Uses(t) {
			continue
		}
		var text bytes.Buffer
		ways := template.Must(template.ParseFS(probe.Source, t.Name+".go.tmpl"))
		if err := ways.Execute(&text, map[string]any{"Library": side.pathOf(t.Library), "Handles": h.Handles}); err != nil {
			return nil, err
		}
		files[filepath.Join(side.Root, probeName, t.Name+".go")] = text.Bytes()
	}
	return files, nil
}

// registration returns the file that registers the subjects of a site's package, or of its external tests.
func (h Harness) registration(site *Site, side Side, external bool) []byte {
	name, own := site.Name, site.Path
	imports := map[string]string{} // their names, by path
	if external {
		name, own = name+"_test", own+"_test"
		imports[site.Path] = "_" // so that the package registers its subjects first
	}
	qualifier := func(pkg *types.Package) string {
		path := side.pathOf(pkg.Path())
		if path != own && !strings.HasPrefix(imports[path], probeName) {
			imports[path] = fmt.Sprint(probeName, len(imports), pkg.Name())
		}
		return imports[path]
	}
	var body bytes.Buffer
	var variables []string
	for i, s := range site.Subjects {
		if s.Package.Path() != own {
			continue
		}
		// A block lets each subject declare its local types again.
		body.WriteString("{\n")
		for _, local := range s.Locals {
			equals := map[bool]string{true: "="}[local.IsAlias()]
			fmt.Fprintf(&body, "type %s %s %s\n", local.Name(), equals, types.TypeString(Definition(local), qualifier))
		}
		fmt.Fprintf(&body, "%s.Register(%q, (*%s)(nil), %[1]s.%[4]s)\n}\n", probeName, site.NameOf(i), types.TypeString(s.Type, qualifier), s.Tool.Ways)
		if s.Tool == legacy.Codecgen && variables == nil {
			variables = h.Variables(s.Package, site.NeedsTests)
		}
	}
	for _, v := range variables {
		fmt.Fprintf(&body, "%s.AddHandle(%q, &%s)\n", probeName, "the Handle "+v, v)
	}
	if external {
		fmt.Fprintf(&body, "%s.Main()\n", probeName)
	}
	if body.Len() > 0 {
		imports[h.Module.Path+"/"+probeName] = probeName
	}
	text := fmt.Appendf(nil, "package %s\n\n", name)
	for _, path := range slices.Sorted(maps.Keys(imports)) {
		text = fmt.Appendf(text, "import %s %q\n", imports[path], path)
	}
	return fmt.Appendf(text, "\nfunc init() {\n%s}\n", &body)
}

// NameOf returns what the proof calls one of a site's subjects. Two may be spelled alike, or differ only in their tools.
func (site *Site) NameOf(i int) string {
	name := site.Subjects[i].String()
	if slices.ContainsFunc(site.Subjects[:i], func(s *Subject) bool { return s.String() == name }) {
		return fmt.Sprintf("%s (%d)", name, i)
	}
	return name
}

// Definition returns the right side of a type's declaration.
func Definition(name *types.TypeName) types.Type {
	if name.IsAlias() {
		return types.Unalias(name.Type())
	}
	return name.Type().Underlying()
}

// Uses reports whether any of a site's subjects is a tool's.
func (site *Site) Uses(t *legacy.Tool) bool {
	return slices.ContainsFunc(site.Subjects, func(s *Subject) bool { return s.Tool == t })
}
