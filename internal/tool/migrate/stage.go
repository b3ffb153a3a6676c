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

	"github.com/kiln/kiln/internal/tool/gen"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gotool"
	"github.com/kiln/kiln/internal/tool/rewrite"
)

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
	s, err := r.newScratch(top, true)
	if err != nil {
		return err
	}
	leave, err := s.enter()
	defer leave()
	for _, step := range []func() error{s.addKiln, s.generate, s.tidy, s.compile, s.prove, s.vendor, s.collectModuleFiles} {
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

// addKiln makes Kiln a tool of the copy.
func (s *scratch) addKiln() error {
	return editGoMod(s.root, func(file *modfile.File) error {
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
		// The fast code, and types under other build constraints, get files of their own.
		entries, err := os.ReadDir(s.staged(o.dir()))
		for _, entry := range entries {
			if path := filepath.Join(o.dir(), entry.Name()); strings.HasSuffix(path, ".go") && !exists(path) && s.outputs[path] == nil {
				err = errors.Join(err, s.collect([]string{path}, "generated"))
			}
		}
		content, errRead := rewrite.ReadIfPresent(s.staged(o.path))
		if err = errors.Join(err, errRead); err != nil {
			return err
		}
		if content != nil || o.content != nil {
			s.changes[o.path] = &rewrite.Change{Path: o.path, Old: o.content, New: content, Summary: o.summary(content)}
		}
	}
	return nil
}

// relay passes on what the generator says, but for the heirs, which the proof runs.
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
		s.warnf(report.Top(s.module.goMod), "run go mod tidy, which failed here: %s", strings.TrimSpace(lines[len(lines)-1]))
	}
	return nil
}

// compile reports the errors that the migration would bring.
func (s *scratch) compile() error {
	for _, b := range s.sortedBuilds() {
		loaded, err := s.load(b, s.root, nil)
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
			s.warnf(report.Top(s.module.goMod), "the go line rises from %s to %s, which Kiln needs; go test may then make new vet checks", s.language, now)
		}
		return nil
	})
	if s.module.hasOtherGoMod() {
		s.warnf(report.Top(filepath.Join(s.module.root, "go.mod")), "this file stays as it is, since GOFLAGS names another; to build with it too, add Kiln to it")
	}
	return errors.Join(err, s.collect([]string{s.module.goMod, s.module.goSum()}, "updated"))
}

// collect adds a change for each of the module's paths at which the copy differs in more than its line ends.
func (s *scratch) collect(paths []string, summary string) error {
	for _, path := range paths {
		old, errOld := rewrite.ReadIfPresent(path)
		now, errNow := rewrite.ReadIfPresent(s.staged(path))
		if err := errors.Join(errOld, errNow); err != nil {
			return err
		}
		if now != nil && bytes.Contains(old, []byte("\r\n")) && !bytes.Contains(now, []byte("\r")) {
			now = bytes.ReplaceAll(now, []byte("\n"), []byte("\r\n"))
		}
		if !bytes.Equal(old, now) || (old == nil) != (now == nil) {
			s.changes[path] = &rewrite.Change{Path: path, Old: old, New: now, Summary: summary}
		}
	}
	return nil
}
