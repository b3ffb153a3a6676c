package migrate

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gotool"
)

// This file builds package probe into a package's test binary, which alone can reach unexported
// types, package main and test files. Its files exist only in an overlay, so no module is touched.

//go:embed probe/assignments.go probe/describe.go probe/protocol.go probe/samples.go probe/serve.go probe/*.tmpl
var probeFiles embed.FS

const (
	// probeName is the probe's folder in the module, and the start of the names that the harness declares.
	probeName = "kilnproof"
	// languageLine lets the files use today's Go in a module whose go line is older.
	languageLine = "//go:build go1.26\n\n"
)

// A side is the module with its old code, or with its new.
type side struct {
	root     string
	env      []string
	flags    []string // of go test
	migrated bool
	// replaced holds other contents for some of its files, or nil to hide them.
	replaced map[string][]byte
}

// pathOf returns the import path that a package has on this side.
func (d side) pathOf(path string) string {
	if t := toolOwning(path); t != nil && d.migrated {
		return t.compat + strings.TrimPrefix(path, t.library)
	}
	return path
}

// buildProbe writes the program for one side of a site, in a folder of its own.
func (r *run) buildProbe(at *site, d side, work string) (program string, err error) {
	dir := d.root + strings.TrimPrefix(at.dir, r.module.root)
	files, err := r.probeSource(at, d)
	if err != nil {
		return "", err
	}
	// The external tests are initialised last, and these files last among theirs.
	files[filepath.Join(dir, "zz_"+probeName+"_test.go")] = r.harness(at, d, false)
	files[filepath.Join(dir, "zz_"+probeName+"_external_test.go")] = r.harness(at, d, true)

	for path, content := range files {
		files[path] = append([]byte(languageLine), content...)
	}
	maps.Copy(files, d.replaced)
	present, err := source.GoFiles(dir)
	for _, path := range present {
		if strings.HasSuffix(path, "_test.go") && !at.needsTests {
			files[path] = nil // so that the tests need not compile
		}
	}

	overlay := map[string]string{}
	err = errors.Join(err, os.MkdirAll(work, 0o777))
	for path, content := range files {
		overlay[path] = ""
		if content != nil {
			overlay[path] = filepath.Join(work, fmt.Sprint(len(overlay), ".go"))
			err = errors.Join(err, os.WriteFile(overlay[path], content, 0o666))
		}
	}
	list, errList := json.Marshal(map[string]any{"Replace": overlay})
	listPath := filepath.Join(work, "overlay.json")
	if err := errors.Join(err, errList, os.WriteFile(listPath, list, 0o666)); err != nil {
		return "", err
	}

	program = filepath.Join(work, "probe.exe")
	args := slices.Concat([]string{"test", "-c", "-vet=off", "-overlay=" + listPath, "-o", program}, d.flags, at.build.flags(), []string{at.path})
	_, err = gotool.RunIn(r.ctx, d.root, d.env, args...)
	return program, err
}

// probeSource returns the files of package probe, with the ways of the tools that a site needs.
func (r *run) probeSource(at *site, d side) (map[string][]byte, error) {
	files := map[string][]byte{}
	entries, err := probeFiles.ReadDir("probe")
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" {
			content, errRead := probeFiles.ReadFile("probe/" + entry.Name())
			files[filepath.Join(d.root, probeName, entry.Name())], err = content, errors.Join(err, errRead)
		}
	}
	for _, t := range tools {
		if slices.ContainsFunc(at.subjects, func(s *subject) bool { return s.tool == t }) {
			var text bytes.Buffer
			ways := template.Must(template.ParseFS(probeFiles, "probe/"+t.name+".go.tmpl"))
			err = errors.Join(err, ways.Execute(&text, map[string]any{"Library": d.pathOf(t.library), "Handles": r.handles.handles()}))
			files[filepath.Join(d.root, probeName, t.name+".go")] = text.Bytes()
		}
	}
	return files, err
}

// harness returns the file that registers the subjects of a site's package, or of its external tests.
func (r *run) harness(at *site, d side, external bool) []byte {
	name, own := at.name, at.path
	if external {
		name, own = name+"_test", own+"_test"
	}
	imports := map[string]string{at.path: "_"}
	if !external {
		clear(imports)
	}
	qualifier := func(pkg *types.Package) string {
		path := d.pathOf(pkg.Path())
		if path != own && !strings.HasPrefix(imports[path], probeName) {
			imports[path] = fmt.Sprint(probeName, len(imports), pkg.Name())
		}
		return imports[path]
	}
	var body bytes.Buffer
	var variables []string
	for i, s := range at.subjects {
		if s.pkg.Path() != own {
			continue
		}
		body.WriteString("{\n")
		for _, local := range s.locals {
			equals := map[bool]string{true: "="}[local.IsAlias()]
			fmt.Fprintf(&body, "type %s %s %s\n", local.Name(), equals, types.TypeString(definition(local), qualifier))
		}
		fmt.Fprintf(&body, "%s.Register(%q, (*%s)(nil), %[1]s.%[4]s)\n}\n", probeName, at.nameOf(i), types.TypeString(s.typ, qualifier), s.tool.ways)
		if s.tool == codecgen && len(r.unread) > 0 && variables == nil {
			variables = r.liveHandles(at, s.pkg)
		}
	}
	for _, v := range variables {
		fmt.Fprintf(&body, "%s.AddHandle(%q, &%s)\n", probeName, "the Handle "+v, v)
	}
	if external {
		fmt.Fprintf(&body, "%s.Main()\n", probeName)
	}
	if body.Len() > 0 {
		imports[r.module.path+"/"+probeName] = probeName
	}
	text := fmt.Appendf(nil, "package %s\n\n", name)
	for _, path := range slices.Sorted(maps.Keys(imports)) {
		text = fmt.Appendf(text, "import %s %q\n", imports[path], path)
	}
	return fmt.Appendf(text, "\nfunc init() {\n%s}\n", &body)
}

// liveHandles returns the variables of a package whose Handles the probe can take as they are.
func (r *run) liveHandles(at *site, pkg *types.Package) []string {
	return slices.DeleteFunc(handleVariables(pkg), func(name string) bool {
		return !at.needsTests && strings.HasSuffix(r.position(pkg.Scope().Lookup(name).Pos()).Filename, "_test.go")
	})
}

// nameOf returns what the proof calls one of a site's subjects. Two may be spelled alike, or differ only in their tools.
func (at *site) nameOf(i int) string {
	name := at.subjects[i].String()
	if slices.ContainsFunc(at.subjects[:i], func(s *subject) bool { return s.String() == name }) {
		return fmt.Sprintf("%s (%d)", name, i)
	}
	return name
}
