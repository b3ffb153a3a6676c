package migrate

import (
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gotool"
)

// This file provides the old code for the proof.

// oldSide returns the module as it stands. If some output has never been generated,
// it returns a copy in which the old tools have made that.
func (s *scratch) oldSide() (side, error) {
	missing := slices.DeleteFunc(sortedValues(s.outputs), func(o *output) bool { return o.old != nil || !o.hasPast() })
	if len(missing) == 0 {
		env := append(slices.Clip(s.userEnv), "GOFLAGS="+s.module.flagsWith(""), "PWD="+s.module.root)
		return side{root: s.module.root, env: env, flags: s.module.buildFlags()}, nil
	}
	old, err := s.run.newScratch(filepath.Join(s.top, "old"), false)
	if err != nil {
		return side{}, err
	}
	copied := side{root: old.root, env: slices.Concat(s.userEnv, old.env)}
	for _, o := range missing {
		if err := old.runOldTool(o, copied.env); err != nil {
			s.doubtf(o.line.at, "%s cannot be proved: it does not exist, and %s did not make it (%s); generate it first",
				filepath.Base(o.path), o.tool.name, old.home(firstError(err)))
			s.sites = slices.DeleteFunc(s.sites, func(at *site) bool { return at.dir == o.dir() })
		}
	}
	return copied, nil
}

// runOldTool makes an output with the arguments of its go:generate line, by the
// release of the tool that the module requires, or else by the one that is installed.
func (s *scratch) runOldTool(o *output, env []string) error {
	file := o.line.file
	dir := s.staged(filepath.Dir(file.Path))
	args, _ := recipe.Expand(o.line.args, file.Name(), file.Package()) // a line that cannot be expanded has no output
	env = append(slices.Clip(env), "GOFILE="+file.Name(), "PWD="+dir)
	_, err := gotool.RunIn(s.ctx, dir, env, slices.Concat([]string{"run", o.tool.program}, args)...)
	if err == nil {
		return nil
	}
	installed := exec.CommandContext(s.ctx, o.tool.name, args...)
	installed.Dir, installed.Env = dir, env
	if installed.Run() == nil {
		return nil
	}
	return err
}

// oldOutputOn returns the new side with easyjson's old output in place of the new, which the compatible packages can run.
// It stands in for old code that no longer builds, because it calls the methods of a dependency that has migrated first.
func (s *scratch) oldOutputOn(after side) side {
	after.replaced = map[string][]byte{}
	for path := range s.changes {
		if written := source.ReadOutput(s.staged(path)); written != nil && written.Record.Recipe.Tool() == easyjson.name {
			after.replaced[s.staged(path)] = nil
		}
	}
	for _, o := range s.outputs {
		if o.tool == easyjson && o.old != nil {
			after.replaced[s.staged(o.path)] = s.rewriteImports(o.old, o.content)
		}
	}
	return after
}
