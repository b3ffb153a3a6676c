package migrate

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

// Apply makes all of the changes or, if it fails, none.
func Apply(changes []*Change) error { return apply(changes, os.Rename) }

// A transaction keeps the old files, under other names, until all the new ones are in place.
type transaction struct {
	rename func(from, to string) error
	undo   []func() error
	old    []string
}

func apply(changes []*Change, rename func(from, to string) error) error {
	t := transaction{rename: rename}
	for _, c := range changes {
		if err := t.make(c); err != nil {
			for _, undo := range slices.Backward(t.undo) {
				err = errors.Join(err, undo())
			}
			return err
		}
	}
	for _, path := range t.old {
		os.Remove(path) // at worst a hidden file stays
		removeIfEmpty(filepath.Dir(path))
	}
	return nil
}

func (t *transaction) make(c *Change) error {
	path := c.Path
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	now, err := readIfPresent(path)
	switch {
	case err != nil:
		return err
	case c.New != nil && bytes.Equal(now, c.New) && now != nil:
		return nil // by way of a link
	case !bytes.Equal(now, c.Old):
		return fmt.Errorf("%s was edited meanwhile", c.Path)
	}
	var mode fs.FileMode
	if info, err := os.Stat(path); err == nil {
		// The go command ignores a name that starts with a dot.
		aside := filepath.Join(filepath.Dir(path), ".kiln-"+rand.Text())
		if err := t.rename(path, aside); err != nil {
			return err
		}
		mode, t.old = info.Mode().Perm(), append(t.old, aside)
		t.undo = append(t.undo, func() error { return os.Rename(aside, path) })
	}
	if c.New == nil {
		return nil
	}
	if err := t.makeDir(filepath.Dir(path)); err != nil {
		return err
	}
	t.undo = append(t.undo, func() error { return os.RemoveAll(path) })
	if err := os.WriteFile(path, c.New, 0o666); err != nil || mode == 0 {
		return err
	}
	return os.Chmod(path, mode)
}

func (t *transaction) makeDir(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	if err := t.makeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	t.undo = append(t.undo, func() error { return os.RemoveAll(dir) })
	return os.Mkdir(dir, 0o777)
}

// removeIfEmpty removes the folders that a vendored package leaves behind.
func removeIfEmpty(dir string) {
	if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 && os.Remove(dir) == nil {
		removeIfEmpty(filepath.Dir(dir))
	}
}

// readIfPresent returns nil only for a file that does not exist.
func readIfPresent(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return append([]byte{}, content...), err
}
