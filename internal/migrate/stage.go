package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/kiln/kiln/internal/gen"
	"github.com/kiln/kiln/internal/gen/report"
	"github.com/kiln/kiln/internal/gotool"
)

// A scratch is a copy of the module, in which the migration is tried.
type scratch struct {
	*run
	root  string
	moved relocation
	// language is the go line that the module had.
	language string
}

// stage carries out the migration in a copy, and adds what it generates there to the changes.
func (r *run) stage() error {
	if len(r.changes)+len(r.outputs) == 0 {
		return nil
	}
	top, err := os.MkdirTemp("", "kiln-migrate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(top)
	if top, err = filepath.EvalSymlinks(top); err != nil {
		return err
	}
	s := &scratch{run: r, root: filepath.Join(top, "module"), moved: relocation{home: r.module.root}}
	if err := r.module.walk(s.copy); err != nil {
		return err
	}
	leave, err := s.enter()
	defer leave()
	for _, step := range []func() error{s.addKiln, s.generate, s.tidy, s.compile, s.vendor, s.collectModuleFiles} {
		if err != nil || r.log.Failed() {
			break
		}
		err = step()
	}
	if err != nil {
		return errors.New(s.home(err.Error()))
	}
	return nil
}

// staged returns the path in the copy of one of the module's files.
func (s *scratch) staged(path string) string {
	return s.root + strings.TrimPrefix(path, s.module.root)
}

// home turns the copy's paths in a text into the module's.
func (s *scratch) home(text string) string { return strings.ReplaceAll(text, s.root, s.module.root) }

// copy copies one entry as the migration leaves it, but for the tools' output, which is left out.
func (s *scratch) copy(path string, entry fs.DirEntry) error {
	if entry.IsDir() {
		return os.MkdirAll(s.staged(path), 0o777)
	}
	info, err := os.Stat(path)
	var content []byte
	switch isSource := slices.Contains([]string{".go", ".sum", ".c", ".h", ".cc", ".cpp", ".s"}, filepath.Ext(path)); {
	case err != nil || !info.Mode().IsRegular() || s.outputs[path] != nil:
		return nil
	case s.changes[path] != nil:
		content = s.changes[path].New
	case isSource || info.Size() <= largeFile:
		if content, err = os.ReadFile(path); err != nil && isSource {
			return err
		}
	}
	// An empty file stands for large data, which go:embed needs only to find.
	return os.WriteFile(s.staged(path), content, 0o666)
}

// enter points the go command at the copy, until leave is called.
func (s *scratch) enter() (leave func(), err error) {
	env := []string{"PWD=" + s.root, "GOWORK=off", "GOFLAGS=" + s.module.flagsWith("-mod=mod")}
	if s.module.inWorkspace() {
		work := filepath.Join(filepath.Dir(s.root), "go.work")
		content, err := s.module.relocateWorkspace(s.root)
		sums, _ := os.ReadFile(s.module.env.GOWORK + ".sum") // there may be none
		if err = errors.Join(err, os.WriteFile(work, content, 0o666), os.WriteFile(work+".sum", sums, 0o666)); err != nil {
			return func() {}, err
		}
		env = append(env[:1], "GOWORK="+work, "GOFLAGS="+s.module.flagsWith(""))
	}
	dir, err := os.Getwd()
	restore := gotool.SetEnv(env...)
	return func() { restore(); os.Chdir(dir) }, errors.Join(err, os.Chdir(s.root))
}

// addKiln makes Kiln a tool of the copy.
func (s *scratch) addKiln() error {
	return editGoMod(s.root, func(file *modfile.File) error {
		s.moved.leave(file.Replace)
		s.language = languageOf(file)
		required := slices.ContainsFunc(file.Require, func(r *modfile.Require) bool { return r.Mod.Path == kilnModule })
		replaced := slices.ContainsFunc(file.Replace, func(r *modfile.Replace) bool { return r.Old.Path == kilnModule })
		if !required && !replaced && !s.module.inWorkspace() {
			return fmt.Errorf("the module does not require Kiln yet; run:\n\tgo get -tool %s", kilnCommand)
		}
		return swapTools(file)
	})
}

// generate writes all output, one platform and tool at a time.
func (s *scratch) generate() error {
	for _, t := range tools {
		for _, b := range s.sortedBuilds() {
			var jobs []gen.Job
			for _, o := range sortedValues(s.outputs) {
				if job := o.job; o.tool == t && o.build == b && len(o.types) > 0 {
					job.Dir = s.staged(job.Dir)
					jobs = append(jobs, job)
				}
			}
			if len(jobs) > 0 && !s.log.Failed() {
				restore := gotool.SetEnv(b.env()...)
				s.relay(gen.RunJobs(jobs))
				restore()
			}
		}
	}
	return s.collectOutput()
}

func (s *scratch) collectOutput() error {
	for _, o := range s.outputs {
		// Types under other build constraints get files of their own.
		entries, err := os.ReadDir(s.staged(o.dir()))
		for _, entry := range entries {
			if path := filepath.Join(o.dir(), entry.Name()); strings.HasSuffix(path, ".go") && !exists(path) && s.outputs[path] == nil {
				err = errors.Join(err, s.collect([]string{path}, "generated"))
			}
		}
		content, errRead := readIfPresent(s.staged(o.path))
		if err = errors.Join(err, errRead); err != nil {
			return err
		}
		s.reportNewTypes(o, content)
		if content != nil || o.content != nil {
			s.changes[o.path] = &Change{o.path, o.content, content, o.summary(content)}
		}
	}
	return nil
}

// relay passes on what the generator says, but for the heirs, which have been reported.
func (s *scratch) relay(log *report.Log) {
	for _, m := range log.Messages() {
		if m.Level == report.Error || m.Level == report.Warning && !strings.Contains(m.Text, "inherits") {
			m.Pos.Filename = s.home(m.Pos.Filename)
			s.log.Add(m.Level, m.Pos, "%s", s.home(m.Text))
		}
	}
}

// tidy drops the old libraries from go.mod, unless something still needs them.
func (s *scratch) tidy() error {
	if _, err := gotool.Run(s.ctx, "mod", "tidy"); err != nil {
		lines := strings.Split(s.home(err.Error()), "\n")
		s.warnf(report.Top(filepath.Join(s.module.root, "go.mod")), "run go mod tidy, which failed here: %s", strings.TrimSpace(lines[len(lines)-1]))
	}
	return nil
}

// compile reports the errors that the migration would bring.
func (s *scratch) compile() error {
	for _, b := range s.sortedBuilds() {
		loaded, err := s.load(b, s.root)
		if err != nil {
			return err
		}
		for _, p := range loaded {
			s.reportLostMethods(b, p)
			for _, e := range compileErrors(p, s.root) {
				e.at.Filename, e.message = s.home(e.at.Filename), s.home(e.message)
				if s.known[e.key()] {
					s.warnf(e.at, "this did not compile before either: %s", e.message)
				} else {
					s.log.Errorf(e.at, "this would no longer compile: %s", e.message)
				}
			}
		}
	}
	return nil
}

// vendor brings the vendor folder into line, if the module has one.
func (s *scratch) vendor() error {
	if work := s.module.env.GOWORK; s.module.inWorkspace() && exists(filepath.Join(filepath.Dir(work), "vendor", "modules.txt")) {
		s.warnf(token.Position{}, "run go work vendor")
	}
	if !s.module.vendors() {
		return nil
	}
	defer gotool.SetEnv("GOWORK=off")()
	if _, err := gotool.Run(s.ctx, "mod", "vendor"); err != nil {
		return err
	}
	var paths []string
	for _, root := range []string{s.module.root, s.root} {
		err := filepath.WalkDir(filepath.Join(root, "vendor"), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				paths = append(paths, s.home(path))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	if err := s.restoreVendorList(); err != nil {
		return err
	}
	return s.collect(paths, Vendored)
}

// Vendored is the Summary of each change below vendor.
const Vendored = "vendored"

// restoreVendorList gives the replacements in modules.txt the paths that go.mod has for them.
func (s *scratch) restoreVendorList() error {
	path := filepath.Join(s.root, "vendor", "modules.txt")
	list, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for _, dir := range s.moved.original {
		list = bytes.ReplaceAll(list, []byte("=> "+s.moved.absolute(dir)+"\n"), []byte("=> "+dir+"\n"))
	}
	return os.WriteFile(path, list, 0o666)
}

func (s *scratch) collectModuleFiles() error {
	err := editGoMod(s.root, func(file *modfile.File) error {
		s.moved.comeBack(file.Replace)
		if now := languageOf(file); now != s.language {
			s.warnf(report.Top(filepath.Join(s.module.root, "go.mod")), "the go line rises from %s to %s, which Kiln needs; go test may then make new vet checks", s.language, now)
		}
		return nil
	})
	return errors.Join(err, s.collect([]string{filepath.Join(s.module.root, "go.mod"), filepath.Join(s.module.root, "go.sum")}, "updated"))
}

// collect adds a change for each of the module's paths at which the copy differs in more than its line ends.
func (s *scratch) collect(paths []string, summary string) error {
	for _, path := range paths {
		old, errOld := readIfPresent(path)
		now, errNow := readIfPresent(s.staged(path))
		if err := errors.Join(errOld, errNow); err != nil {
			return err
		}
		if now != nil && bytes.Contains(old, []byte("\r\n")) && !bytes.Contains(now, []byte("\r")) {
			now = bytes.ReplaceAll(now, []byte("\n"), []byte("\r\n"))
		}
		if !bytes.Equal(old, now) || (old == nil) != (now == nil) {
			s.changes[path] = &Change{path, old, now, summary}
		}
	}
	return nil
}
