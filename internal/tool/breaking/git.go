package breaking

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// This file copies a commit's files to a folder of their own. It changes neither the work tree nor the repository.

func git(dir string, env []string, args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSpace(string(out)), err
}

// A checkout is the copy of one commit.
type checkout struct {
	// top is that of the work tree, and copy the folder that stands for it, within scratch.
	top, copy, scratch string
	// moved has the copy's folder for each module that now stands in another.
	moved map[string]string
}

func newCheckout(ref string) (c *checkout, err error) {
	top, err := git("", nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("kiln breaking needs git, and a repository around the current directory: %w", err)
	}
	commit, err := git(top, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, unknownRef(top, ref)
	}
	scratch, err := os.MkdirTemp("", "kiln-breaking-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(scratch) // the first error says more
		}
	}()
	// The go command names folders without their links.
	real, err := filepath.EvalSymlinks(scratch)
	if err != nil {
		return nil, err
	}
	c = &checkout{filepath.FromSlash(top), filepath.Join(real, "tree"), real, map[string]string{}}
	// An index of its own leaves the user's alone. Unlike git archive, this keeps the files marked export-ignore.
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(real, "index"), "GIT_LFS_SKIP_SMUDGE=1"}
	if _, err := git(top, env, "read-tree", "--no-sparse-checkout", commit); err != nil {
		return nil, err
	}
	if _, err := git(top, env, "checkout-index", "--all", "--prefix="+filepath.ToSlash(c.copy)+"/"); err != nil {
		return nil, err
	}
	return c, nil
}

func unknownRef(top, ref string) error {
	if shallow, _ := git(top, nil, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return fmt.Errorf("%s is not in this shallow clone; run git fetch --unshallow --tags, or fetch that commit, or in GitHub Actions set fetch-depth: 0", ref)
	}
	return fmt.Errorf("%s names no commit of this repository; fetch it, or give a branch, a tag or a hash, such as origin/main", ref)
}

// counterpart returns the place in the copy of a path of the work tree. It reports false for a path outside that.
func (c *checkout) counterpart(path string) (string, bool) {
	for today, before := range c.moved {
		if moved, isWithin := rebase(path, today, before); isWithin {
			return moved, true
		}
	}
	return rebase(path, c.top, c.copy)
}

// original undoes counterpart.
func (c *checkout) original(path string) (string, bool) { return rebase(path, c.copy, c.top) }

func rebase(path, from, to string) (string, bool) {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	if real, err := filepath.EvalSymlinks(from); err == nil {
		from = real
	}
	relative, err := filepath.Rel(from, path)
	return filepath.Join(to, relative), err == nil && filepath.IsLocal(relative)
}
