package migrate

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gotool"
	"github.com/kiln/kiln/internal/tool/migrate/legacy"
	"github.com/kiln/kiln/internal/tool/migrate/module"
	"github.com/kiln/kiln/internal/tool/migrate/proof"
)

// timeout is how long the user's code may take to start, or over one value.
const timeout = 30 * time.Second

// prove runs the old and the new code on the same values, and reports where they differ.
func (s *staging) prove() error {
	before, err := s.oldSide()
	if err != nil {
		return err
	}
	after := proof.Side{Root: s.copy.Root, Env: append(os.Environ(), "GOFLAGS="+s.Module.FlagsWith("")), Migrated: true}
	h := proof.Harness{Module: s.Module, Handles: s.Handles(), Variables: s.LiveHandles}
	for _, site := range s.Sites {
		found := s.proveSite(h, site, before, after)
		if s.ctx.Err() != nil {
			return nil // Plan reports why
		}
		for _, f := range found {
			s.reportFinding(site, f)
		}
	}
	for _, at := range s.Unread {
		s.Log.Warnf(at, "the proof has this setting only where it can use the Handle itself: in a variable of the package whose types it runs")
	}
	return nil
}

func (s *staging) proveSite(h proof.Harness, site *proof.Site, before, after proof.Side) []proof.Finding {
	unproved := func(format string, args ...any) []proof.Finding {
		return []proof.Finding{{Kind: proof.Unproved, Text: s.copy.OriginalPaths(fmt.Sprintf(format, args...))}}
	}
	if site.Build.GOOS != "" {
		return unproved("%s is built only for %s/%s; run kiln migrate -n there", site.Subjects[0], site.Build.GOOS, site.Build.GOARCH)
	}
	work := filepath.Join(s.top, "probe")
	defer os.RemoveAll(work)
	// Both run in the copy, so that what the user's code writes beside itself does not stay.
	p := proof.Proof{Dir: s.copy.PathOf(site.Dir), Hints: s.Hints, Timeout: timeout}
	var errOld, errNew error
	var builds sync.WaitGroup
	builds.Go(func() { p.Old, errOld = h.Build(s.ctx, site, before, filepath.Join(work, "old")) })
	builds.Go(func() { p.New, errNew = h.Build(s.ctx, site, after, filepath.Join(work, "new")) })
	builds.Wait()
	if errOld != nil && !site.Uses(legacy.Codecgen) {
		if path, err := h.Build(s.ctx, site, s.oldOutputOn(after), filepath.Join(work, "mixed")); err == nil {
			p.Old, errOld = path, nil
		}
	}
	switch {
	case errOld != nil:
		return unproved("the old code does not build: %s", firstError(errOld))
	case errNew != nil:
		return unproved("the new code does not build: %s", firstError(errNew))
	}
	for i := range site.Subjects {
		p.Subjects = append(p.Subjects, site.NameOf(i))
	}
	return p.Run(s.ctx)
}

// firstError returns the first line of the go command's that is no heading.
func firstError(err error) string {
	for line := range strings.Lines(err.Error()) {
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "go: downloading") {
			return strings.TrimSpace(line)
		}
	}
	return err.Error()
}

func (s *staging) reportFinding(site *proof.Site, f proof.Finding) {
	sub, name := site.Subjects[0], "package "+site.Path
	for i, candidate := range site.Subjects {
		if site.NameOf(i) == f.Subject {
			sub, name = candidate, candidate.String()
		}
	}
	switch f.Kind {
	case proof.Differs:
		s.Log.Doubts.Errorf(sub.Pos, "%s would change: %s", name, f.Text)
		s.noteVersion(sub.Tool)
	case proof.Unproved:
		s.Log.Doubts.Errorf(sub.Pos, "%s cannot be proved: %s", name, f.Text)
	case proof.DiffersInUse:
		// This follows from the library and not from the type, so one example stands for all.
		if !s.shownInUse[sub.Tool] {
			s.shownInUse[sub.Tool] = true
			s.Log.Warnf(sub.Pos, "decoding into a value that holds data will differ, as for %s: %s", name, f.Text)
		}
	case proof.Remark:
		s.Log.Warnf(sub.Pos, "%s: %s", name, f.Text)
	}
}

// noteVersion points to the library's version as a likely cause of differences, if it is not the one that Kiln follows.
func (r *run) noteVersion(t *legacy.Tool) {
	if used := r.Versions[t]; used != "" && used != t.Library+" "+t.Version {
		r.Log.Warnf(report.Top(r.Module.GoMod), "the module uses %s, and Kiln follows %s %s; the differences may be those between the two", used, t.Library, t.Version)
	}
}

// oldSide returns the module as it stands. If some output has never been generated,
// it returns a copy in which the old tools have made that.
func (s *staging) oldSide() (proof.Side, error) {
	missing := slices.DeleteFunc(s.SortedOutputs(), func(o *legacy.Output) bool { return o.Old != nil || !o.HasPast() })
	if len(missing) == 0 {
		env := append(slices.Clip(s.userEnv), "GOFLAGS="+s.Module.FlagsWith(""), "PWD="+s.Module.Root)
		return proof.Side{Root: s.Module.Root, Env: env, Flags: s.Module.BuildFlags()}, nil
	}
	old, err := s.Module.CopyTo(filepath.Join(s.top, "old"), nil, s.Embedded)
	if err != nil {
		return proof.Side{}, err
	}
	copied := proof.Side{Root: old.Root, Env: slices.Concat(s.userEnv, old.Env)}
	for _, o := range missing {
		if err := s.runOldTool(old, o, copied.Env); err != nil {
			s.Log.Doubts.Errorf(o.Line.Pos, "%s cannot be proved: it does not exist, and %s did not make it (%s); generate it first",
				filepath.Base(o.Path), o.Tool.Name, old.OriginalPaths(firstError(err)))
			s.Sites = slices.DeleteFunc(s.Sites, func(site *proof.Site) bool { return site.Dir == o.Dir() })
		}
	}
	return copied, nil
}

// runOldTool makes an output with the arguments of its go:generate line, by the
// release of the tool that the module requires, or else by the one that is installed.
func (s *staging) runOldTool(old *module.Copy, o *legacy.Output, env []string) error {
	file := o.Line.File
	dir := old.PathOf(filepath.Dir(file.Path))
	args, _ := recipe.Expand(o.Line.Args, file.Name(), file.Package()) // a line that cannot be expanded has no output
	env = append(slices.Clip(env), "GOFILE="+file.Name(), "PWD="+dir)
	_, err := gotool.RunIn(s.ctx, dir, env, slices.Concat([]string{"run", o.Tool.Program}, args)...)
	if err == nil {
		return nil
	}
	installed := exec.CommandContext(s.ctx, o.Tool.Name, args...)
	installed.Dir, installed.Env = dir, env
	if installed.Run() == nil {
		return nil
	}
	return err
}

// oldOutputOn returns the new side with easyjson's old output in place of the new, which the compatible packages can run.
// It stands in for old code that no longer builds, because it calls the methods of a dependency that has migrated first.
func (s *staging) oldOutputOn(after proof.Side) proof.Side {
	after.Replaced = map[string][]byte{}
	for path := range s.changes {
		if written := source.ReadOutput(s.copy.PathOf(path)); written != nil && written.Record.Recipe.Tool() == legacy.EasyJSON.Name {
			after.Replaced[s.copy.PathOf(path)] = nil
		}
	}
	for _, o := range s.Outputs {
		if o.Tool == legacy.EasyJSON && o.Old != nil {
			after.Replaced[s.copy.PathOf(o.Path)] = s.rewriteImports(o.Old.File, o.Old.Content)
		}
	}
	return after
}
