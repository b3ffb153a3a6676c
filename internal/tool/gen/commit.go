package gen

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/rewrite"
)

// A change is something to do to one file.
type change struct {
	path    string
	action  action
	content []byte // unless the action is removeFile
}

type action uint8

const (
	createFile action = iota
	updateFile
	removeFile
	emptyFile
)

// wording has what to say of an action when it is due, and when it is done.
var wording = [...]struct {
	due, done string
	level     report.Level
}{
	createFile: {"it has not been generated yet", "written", report.Detail},
	updateFile: {"it is not what its source generates", "written", report.Detail},
	removeFile: {"it no longer has a source", "removed", report.Detail},
	emptyFile:  {"it no longer has a source", "obsolete, but only emptied, since go generate has yet to read it; delete it, or the next run will", report.Warning},
}

func (r *run) changes(f *folder) []change {
	var changes []change
	for _, o := range f.outputs {
		switch old := f.Output(o.name); {
		case old == nil:
			changes = append(changes, change{filepath.Join(f.Path, o.name), createFile, o.content})
		case !o.matches(old):
			changes = append(changes, change{old.Path, updateFile, o.content})
		}
	}
	for _, old := range f.obsolete() {
		if c, ok := r.removal(f, old); ok {
			changes = append(changes, c)
		}
	}
	return changes
}

// matches reports whether old is as good as o. It may have the line ends of a
// Windows checkout, and record other build tags if they led to the same code.
func (o *output) matches(old *source.Output) bool {
	record := o.job.Record
	record.Tags = old.Record.Tags
	oldCode, sameHeader := bytes.CutPrefix(bytes.ReplaceAll(old.Content, []byte("\r\n"), []byte("\n")), []byte(record.Header(o.constraint())))
	return sameHeader && bytes.Equal(oldCode, bytes.TrimPrefix(o.content, []byte(o.job.Header(o.constraint()))))
}

// commit makes the changes, or under -check reports them.
func (r *run) commit(changes []change) error {
	if r.Check {
		for _, c := range changes {
			r.log.Errorf(report.Top(c.path), "stale: %s; run kiln gen", wording[c.action].due)
		}
		return nil
	}
	var rewrites []*rewrite.Change
	for _, c := range changes {
		old, err := rewrite.ReadIfPresent(c.path)
		if err != nil {
			return err
		}
		rewrites = append(rewrites, &rewrite.Change{Path: c.path, Old: old, New: c.content})
	}
	if err := rewrite.Apply(rewrites); err != nil {
		return err
	}
	for _, c := range changes {
		r.log.Add(wording[c.action].level, report.Top(c.path), "%s", wording[c.action].done)
	}
	return nil
}

// obsolete returns the old output that no longer has a source.
func (f *folder) obsolete() []*source.Output {
	return filter(f.Outputs, func(old *source.Output) bool { return !f.rewrites(old) && f.isObsolete(old) })
}

// untouched returns the old output that this run neither writes nor removes.
func (f *folder) untouched() []*source.Output {
	return filter(f.Outputs, func(old *source.Output) bool { return !f.rewrites(old) && !f.isObsolete(old) })
}

func (f *folder) rewrites(old *source.Output) bool { return f.writes(filepath.Base(old.Path)) }

func (f *folder) writes(name string) bool {
	return slices.ContainsFunc(f.outputs, func(o *output) bool { return o.name == name })
}

// isObsolete judges output that this run does not write.
func (f *folder) isObsolete(old *source.Output) bool {
	if old.Err != nil {
		return old.IsPlaceholder()
	}
	if f.orphaned(old) {
		return true
	}
	rec := old.Record.Recipe
	if len(f.selected(rec)) == 0 {
		return !slices.ContainsFunc(f.Sources, func(file *source.File) bool { return file.Err != nil && file.HasDirective })
	}
	lost := slices.ContainsFunc(f.replaced, func(r recipe.Recipe) bool { return sameFiles(r, rec) })
	return slices.ContainsFunc(f.jobs, func(j *job) bool {
		// A job that would have written the file, or its successor, has the say.
		succeeds := j.FromLine && f.superseded(old) || j.build != nil && (lost || sameFiles(j.Recipe, rec))
		return succeeds && !j.overlooks(old)
	})
}

// overlooks reports whether old may come from a source that j's build leaves out.
func (j *job) overlooks(old *source.Output) bool {
	if j.build == nil {
		return false
	}
	return slices.ContainsFunc(j.folder.Sources, func(file *source.File) bool {
		return !j.build.Includes(file) && old.Constraint.Implies(file.Constraint)
	})
}

// A Trigger is the go:generate line, in the current directory, that made a call. The zero value is none.
type Trigger struct {
	File string // a base name
	Line int
}

func (t Trigger) isZero() bool { return t == Trigger{} }

// removal returns the change that does away with old, if one can be made now.
//
// Go generate lists all files before it runs a line, and fails at one that has
// gone. So a file that it has yet to read becomes a placeholder, which the next
// run will not list, and can remove.
func (r *run) removal(f *folder, old *source.Output) (c change, ok bool) {
	remove := change{path: old.Path, action: removeFile}
	switch {
	case r.Trigger.isZero() || r.Trigger.hasRead(f, filepath.Base(old.Path)):
		return remove, !r.Check || !old.IsPlaceholder()
	case old.IsPlaceholder():
		return remove, !r.Check && !r.Trigger.followsLine(f)
	}
	return change{path: old.Path, action: emptyFile, content: []byte(recipe.Placeholder)}, true
}

// hasRead reports whether go generate is past a file. It goes by name, with external tests last.
func (t Trigger) hasRead(f *folder, name string) bool {
	return sameFile(f.Path, ".") && name < t.File && !strings.HasSuffix(name, recipe.TestSuffix)
}

// followsLine reports whether another of f's lines may have run, and left placeholders, before this one.
func (t Trigger) followsLine(f *folder) bool {
	if len(f.Lines) == 0 || !sameFile(f.Path, ".") {
		return false
	}
	first := f.Lines[0].Pos
	return t != Trigger{filepath.Base(first.Filename), first.Line}
}
