package migrate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/migrate/proof"
)

// patience is how long the user's code may take to start, or over one value.
const patience = 30 * time.Second

// prove runs the old and the new code on the same values, and reports where they differ.
func (s *scratch) prove() error {
	before, err := s.oldSide()
	if err != nil {
		return err
	}
	after := side{root: s.root, env: append(os.Environ(), "GOFLAGS="+s.module.flagsWith("")), migrated: true}
	for _, at := range s.sites {
		findings := s.proveSite(at, before, after)
		if s.ctx.Err() != nil {
			return nil // Plan reports why
		}
		for _, f := range findings {
			s.reportFinding(at, f)
		}
	}
	for _, at := range s.unread {
		s.warnf(at, "the proof has this setting only where it can use the Handle itself: in a variable of the package whose types it runs")
	}
	return nil
}

func (s *scratch) proveSite(at *site, before, after side) []proof.Finding {
	unproved := func(format string, args ...any) []proof.Finding {
		return []proof.Finding{{Kind: proof.Unproved, Text: s.home(fmt.Sprintf(format, args...))}}
	}
	if at.build.goos != "" {
		return unproved("%s is built only for %s/%s; run kiln migrate -n there", at.subjects[0], at.build.goos, at.build.goarch)
	}
	work := filepath.Join(s.top, "probe")
	defer os.RemoveAll(work)
	// Both run in the copy, so that what the user's code writes beside itself does not stay.
	p := proof.Proof{Old: proof.Program{Dir: s.staged(at.dir)}, New: proof.Program{Dir: s.staged(at.dir)}, Hints: s.hints, Patience: patience}
	var errOld, errNew error
	var builds sync.WaitGroup
	builds.Go(func() { p.Old.Path, errOld = s.buildProbe(at, before, filepath.Join(work, "old")) })
	builds.Go(func() { p.New.Path, errNew = s.buildProbe(at, after, filepath.Join(work, "new")) })
	builds.Wait()
	if errOld != nil && !slices.ContainsFunc(at.subjects, func(s *subject) bool { return s.tool != easyjson }) {
		if path, err := s.buildProbe(at, s.oldOutputOn(after), filepath.Join(work, "mixed")); err == nil {
			p.Old.Path, errOld = path, nil
		}
	}
	switch {
	case errOld != nil:
		return unproved("the old code does not build: %s", firstError(errOld))
	case errNew != nil:
		return unproved("the new code does not build: %s", firstError(errNew))
	}
	for i := range at.subjects {
		p.Subjects = append(p.Subjects, at.nameOf(i))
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

func (s *scratch) reportFinding(at *site, f proof.Finding) {
	sub, name := at.subjects[0], "package "+at.path
	for i, candidate := range at.subjects {
		if at.nameOf(i) == f.Subject {
			sub, name = candidate, candidate.String()
		}
	}
	switch f.Kind {
	case proof.Differs:
		s.doubtf(sub.at, "%s would change: %s", name, f.Text)
		s.noteVersion(sub.tool)
	case proof.Unproved:
		s.doubtf(sub.at, "%s cannot be proved: %s", name, f.Text)
	case proof.DiffersInUse:
		// This follows from the library and not from the type, so one example stands for all.
		if !s.shownInUse[sub.tool] {
			s.shownInUse[sub.tool] = true
			s.warnf(sub.at, "decoding into a value that holds data will differ, as for %s: %s", name, f.Text)
		}
	case proof.Remark:
		s.warnf(sub.at, "%s: %s", name, f.Text)
	}
}

// noteVersion points to the library's version as a likely cause of differences, if it is not the one that Kiln follows.
func (r *run) noteVersion(t *tool) {
	if used := r.versions[t]; used != "" && used != t.library+" "+t.version {
		r.warnf(report.Top(r.module.goMod), "the module uses %s, and Kiln follows %s %s; the differences may be those between the two", used, t.library, t.version)
	}
}
