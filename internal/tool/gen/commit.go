package gen

import (
	"bytes"
	"path/filepath"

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

func (r *run) changes(f *folder, obsolete []*source.Output) []change {
	var changes []change
	for _, o := range f.outputs {
		switch old := f.Output(o.name); {
		case old == nil:
			changes = append(changes, change{filepath.Join(f.Path, o.name), createFile, o.content})
		case !o.matches(old):
			changes = append(changes, change{old.Path, updateFile, o.content})
		}
	}
	for _, old := range obsolete {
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
