package rewrite

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"testing"
	"testing/fstest"
)

func tree(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			files[path] = "folder"
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func someChanges(t *testing.T) (dir string, changes []*Change) {
	dir = t.TempDir()
	files := fstest.MapFS{"a": {Data: []byte("a"), Mode: 0o755}, "old/b": {Data: []byte("b")}, "z": {Data: []byte("z")}}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir, []*Change{
		{Path: filepath.Join(dir, "a"), Old: []byte("a"), New: []byte("A")},
		{Path: filepath.Join(dir, "new", "c"), New: []byte{}},
		{Path: filepath.Join(dir, "old", "b"), Old: []byte("b")},
		{Path: filepath.Join(dir, "z"), Old: []byte("z"), New: []byte("Z")},
	}
}

func TestApply(t *testing.T) {
	dir, changes := someChanges(t)
	if err := Apply(changes); err != nil {
		t.Fatal(err)
	}
	Prune(changes)
	want := map[string]string{".": "folder", "a": "A", "new": "folder", "new/c": "", "z": "Z"}
	if got := tree(t, dir); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if info, err := os.Stat(changes[0].Path); err != nil || runtime.GOOS != "windows" && info.Mode()&0o100 == 0 {
		t.Errorf("the mode was not kept: %v, %v", info, err)
	}
}

func TestApplyUndoesAll(t *testing.T) {
	failure := errors.New("the disk fails")
	for successes := range 3 {
		dir, changes := someChanges(t)
		before, left := tree(t, dir), successes
		err := apply(changes, func(from, to string) error {
			left--
			if left < 0 {
				return failure
			}
			return os.Rename(from, to)
		})
		if after := tree(t, dir); !errors.Is(err, failure) || !maps.Equal(after, before) {
			t.Errorf("after %d renames: error %v, and files %v", successes, err, after)
		}
	}
}

func TestApplyKeepsLaterEdits(t *testing.T) {
	dir, changes := someChanges(t)
	changes[3].Old = []byte("as it was when read")
	before := tree(t, dir)
	if err := Apply(changes); err == nil || !maps.Equal(tree(t, dir), before) {
		t.Errorf("error %v, and files %v", err, tree(t, dir))
	}
}

// A process may be killed between any two renames.
func TestApplyKeepsEveryFileWhole(t *testing.T) {
	_, changes := someChanges(t)
	check := func() {
		for _, c := range changes {
			now, err := ReadIfPresent(c.Path)
			if err != nil || !reflect.DeepEqual(now, c.Old) && !reflect.DeepEqual(now, c.New) {
				t.Errorf("%s holds %q, %v", c.Path, now, err)
			}
		}
	}
	renames := 0
	err := apply(changes, func(from, to string) error {
		check()
		defer check()
		renames++
		return os.Rename(from, to)
	})
	if err != nil || renames != 3 {
		t.Errorf("%d renames, and the error %v", renames, err)
	}
}
