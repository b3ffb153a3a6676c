// Package breaking runs kiln breaking: it loads the types of a commit beside today's, pairs them, and reports what package compare finds.
package breaking

import (
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/facts"
	"github.com/kiln/kiln/internal/tool/gen"
	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// A Request is one call of kiln breaking, made in the current directory.
type Request struct {
	Against  string
	Packages []string
	Tags     string
	// Formats, if not empty, are the only ones to check. One that no type is generated for is checked on all.
	Formats []string
	// Accept has deliberate changes, as in Order.Note:removed.
	Accept []string
	// Both makes it an error too that old readers would refuse new data.
	Both bool
}

// Run compares the types, and returns how many it has found on both sides.
func Run(req Request, log *report.Log) (compared int) {
	r := &run{Request: req, log: log}
	if err := r.do(); err != nil {
		log.Errorf(token.Position{}, "%v", err)
	}
	return r.compared
}

type run struct {
	Request
	log      *report.Log
	old, new *facts.Program
	findings []*finding
	// accepted has those of Accept that have matched a change.
	accepted []string
	compared int
}

func (r *run) do() error {
	c, err := newCheckout(r.Against)
	if err != nil {
		return err
	}
	defer os.RemoveAll(c.scratch)
	dirs, err := load.Match(r.Packages, r.Tags)
	if err != nil {
		return err
	}
	// What is wrong in the old commit cannot be mended, so it counts only if it keeps types from being compared.
	oldLog := new(report.Log)
	hasModule, err := c.enter(func() error {
		oldDirs := r.oldFolders(c, dirs)
		dirs = slices.DeleteFunc(dirs, func(dir string) bool {
			old, _ := c.counterpart(dir)
			return !slices.Contains(oldDirs, old) && !source.MayUseKiln(dir)
		})
		r.old, _, err = r.load(oldDirs, oldLog)
		return err
	})
	if err != nil {
		return fmt.Errorf("loading the types of %s: %w", r.Against, err)
	}
	var survey *gen.Survey
	r.new, survey, err = r.load(dirs, r.log)
	switch {
	case err != nil || r.log.Failed():
		return err
	case len(r.new.Subjects) == 0 && (!hasModule || len(r.old.Subjects) == 0):
		return errors.New("no type is generated in " + strings.Join(r.Packages, " ") + ", so there is nothing to compare; mark those that are stored with //kiln:generate")
	case !hasModule:
		r.log.Warnf(token.Position{}, "nothing was compared, since %s does not have this module", r.Against)
		return nil
	}
	for _, t := range survey.Excluded() {
		r.log.Warnf(r.new.Position(t.Spec.Pos()), "%s is not compared, since it is not in this build; choose another with -tags, GOOS or GOARCH", t.Name())
	}
	r.compareAll(func() { r.relay(c, oldLog) })
	r.report()
	if r.compared == 0 && len(r.findings) == 0 {
		r.log.Warnf(token.Position{}, "nothing was compared, since %s has none of these types; if they have moved, name both packages, or ./...", r.Against)
	}
	return nil
}

// oldFolders returns those of the copy that the patterns name, as far as they use Kiln then or now.
func (r *run) oldFolders(c *checkout, dirs []string) []string {
	var wanted []string
	for _, pattern := range r.Packages {
		matched, _ := load.Match([]string{pattern}, r.Tags) // a package may well be newer than the commit
		wanted = append(wanted, slices.DeleteFunc(matched, func(dir string) bool { return !source.MayUseKiln(dir) })...)
	}
	for _, dir := range dirs {
		old, isWithin := c.counterpart(dir)
		if files, _ := source.GoFiles(old); isWithin && len(files) > 0 && (source.MayUseKiln(dir) || source.MayUseKiln(old)) {
			wanted = append(wanted, old)
		}
	}
	slices.Sort(wanted)
	return slices.Compact(wanted)
}

func (r *run) load(dirs []string, log *report.Log) (*facts.Program, *gen.Survey, error) {
	parser := source.NewParser()
	survey, err := gen.NewSurvey(parser, dirs, log)
	if err != nil {
		return nil, nil, err
	}
	program, err := facts.Load(parser, survey, dirs, r.Tags, log)
	return program, survey, err
}

// relay passes the errors of the old commit on, with places as git spells them.
func (r *run) relay(c *checkout, oldLog *report.Log) {
	for _, m := range oldLog.Messages() {
		if m.Level != report.Error {
			continue
		}
		place := r.Against
		if relative, ok := rebase(m.Pos.Filename, c.copy, ""); ok && m.Pos.IsValid() {
			place += fmt.Sprintf(":%s:%d", filepath.ToSlash(relative), m.Pos.Line)
		}
		r.log.Errorf(token.Position{}, "%s: %s", place, m.Text)
	}
}
