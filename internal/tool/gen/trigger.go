package gen

import (
	"path/filepath"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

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
