// Package rewrite changes users' files so that none is ever left half written.
package rewrite

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A Change is what happens to one file.
type Change struct {
	Path string
	// Old and New are nil where there is no file.
	Old, New []byte
	// Summary says in a few words what is done.
	Summary string
}

// Apply makes all of the changes or, if it fails, none. If the process is killed, each file is either old or new.
func Apply(changes []*Change) error { return apply(changes, os.Rename) }

// A replacement is a change whose new content is ready beside its file.
type replacement struct {
	*Change
	target string // Path, with its links followed
	ready  string // empty if the file is to be removed
	mode   fs.FileMode
}

// A transaction writes all the new files under other names, and only then renames them.
type transaction struct {
	replacements []replacement
	targets      map[string]bool
	newDirs      []string
}

func apply(changes []*Change, rename func(from, to string) error) (err error) {
	t := transaction{targets: map[string]bool{}}
	done := 0
	defer func() {
		if err != nil {
			err = errors.Join(err, t.undo(done))
		}
	}()
	for _, c := range changes {
		if err := t.prepare(c); err != nil {
			return err
		}
	}
	for _, r := range t.replacements {
		if r.New == nil {
			err = os.Remove(r.target)
		} else {
			err = rename(r.ready, r.target)
		}
		if err != nil {
			return err
		}
		done++
	}
	return nil
}

// Prune removes the folders that applied changes have left empty.
func Prune(changes []*Change) {
	for _, c := range changes {
		if c.New == nil {
			removeIfEmpty(filepath.Dir(followLinks(c.Path)))
		}
	}
}

func (t *transaction) prepare(c *Change) error {
	if err := t.makeDir(filepath.Dir(c.Path)); err != nil {
		return err
	}
	r := replacement{Change: c, target: followLinks(c.Path)}
	now, err := ReadIfPresent(r.target)
	switch {
	case err != nil:
		return err
	case t.targets[r.target]:
		return nil // two paths lead to the file
	case !bytes.Equal(now, c.Old) && (c.New == nil || !bytes.Equal(now, c.New)): // a run beside this one may have made the same change
		return fmt.Errorf("%s was edited meanwhile", c.Path)
	}
	if info, err := os.Stat(r.target); err == nil {
		r.mode = info.Mode().Perm()
	}
	if c.New != nil {
		r.ready, err = writeBeside(r.target, c.New, r.mode)
	}
	t.targets[r.target] = true
	t.replacements = append(t.replacements, r)
	return err
}

// followLinks resolves a path whose folder exists.
func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}

// writeBeside writes a file in the folder of path, under a name that the go command ignores. A mode of 0 is the default one.
func writeBeside(path string, content []byte, mode fs.FileMode) (string, error) {
	beside := filepath.Join(filepath.Dir(path), ".kiln-"+rand.Text())
	if mode == 0 {
		return beside, os.WriteFile(beside, content, 0o666)
	}
	// A private file is private from the start. The umask may take permissions away, which Chmod gives back.
	if err := os.WriteFile(beside, content, mode); err != nil {
		return beside, err
	}
	return beside, os.Chmod(beside, mode)
}

// undo takes back the replacements that are done, in the same safe way, and clears up after the others.
func (t *transaction) undo(done int) (err error) {
	for i, r := range t.replacements {
		switch {
		case i >= done:
			os.Remove(r.ready) // at worst a hidden file stays
		case r.Old == nil:
			err = errors.Join(err, os.Remove(r.target))
		default:
			old, errWrite := writeBeside(r.target, r.Old, r.mode)
			if errWrite == nil {
				errWrite = os.Rename(old, r.target)
			}
			err = errors.Join(err, errWrite)
		}
	}
	for _, dir := range slices.Backward(t.newDirs) {
		err = errors.Join(err, os.Remove(dir))
	}
	return err
}

func (t *transaction) makeDir(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	if err := t.makeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	t.newDirs = append(t.newDirs, dir)
	return nil
}

// removeIfEmpty looks before it removes, since Remove would also take a link to a folder that is not empty.
func removeIfEmpty(dir string) {
	if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 && os.Remove(dir) == nil {
		removeIfEmpty(filepath.Dir(dir))
	}
}

// ReadIfPresent returns nil only for a file that does not exist.
func ReadIfPresent(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return append([]byte{}, content...), err
}
