// Package migrate moves a module from easyjson and codecgen to Kiln.
//
// Plan works out every change and writes none of them:
//
//   - scan: rewrite imports and go:generate lines, and find the tools' output;
//   - check: load the module as it is, learn how each output was made, and look for what running it could not show;
//   - stage: make the changes in a scratch copy, generate there, and compile the result;
//   - prove: run the old and the new code on the same values, by packages proof and probe.
//
// Package rewrite then makes the changes, all or none.
package migrate

import (
	"context"
	"go/token"
	"maps"
	"slices"

	"github.com/kiln/kiln/internal/tool/gen"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/migrate/probe"
	"github.com/kiln/kiln/internal/tool/rewrite"
)

// A Request is one call of kiln migrate, made in the current directory.
type Request struct {
	Patterns []string
	// Accept makes warnings of what would change on the wire, or cannot be proved to stay.
	Accept bool
	// Jobs reads a command line of kiln easyjson or kiln codecgen. The jobs' folders are as it spells them.
	Jobs func(command string, args []string, goFile string) ([]gen.Job, error)
}

type run struct {
	Request
	ctx    context.Context
	log    *report.Log
	parser *source.Parser

	module  *module
	dirs    []string                   // of the packages to migrate
	sources map[string][]*source.File  // their files, but for the tools' output, by folder
	outputs map[string]*output         // by path
	changes map[string]*rewrite.Change // by path
	// builds holds the folders to load under each build that some affected file needs.
	builds map[build][]string
	// known holds the errors that the module had before, as compileError.key spells them.
	known map[string]bool
	// embedded holds the files that go:embed lines name.
	embedded map[string]bool
	// versions holds the module that provides each library, with its version.
	versions map[*tool]string
	// forks holds the import paths of the forks that have been reported.
	forks []string

	sites   []*site
	chosen  map[string]bool // the subjects of all sites
	hints   probe.Hints
	handles handleOptions
	unread  []token.Position // the settings of Handles that only running the program would show
	doubts  report.Log       // which Accept lets pass
}

// Plan returns the changes that a request calls for, sorted by path. There are none if the log has Failed.
// It runs the module's code, and changes the directory and environment of the process while it runs.
func Plan(ctx context.Context, req Request) ([]*rewrite.Change, *report.Log) {
	r := &run{
		Request: req, ctx: ctx, log: new(report.Log), parser: source.NewParser(),
		sources: map[string][]*source.File{}, outputs: map[string]*output{}, changes: map[string]*rewrite.Change{}, builds: map[build][]string{}, known: map[string]bool{},
		embedded: map[string]bool{}, versions: map[*tool]string{}, chosen: map[string]bool{}, handles: handleOptions{},
		hints: probe.Hints{Constants: map[string][]string{}, Generated: map[string]bool{}},
	}
	for _, step := range []func() error{r.findModule, r.scan, r.check, r.stage, r.reportMentions} {
		err := step()
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		if err != nil {
			r.log.Errorf(token.Position{}, "%v", err)
		}
		if r.log.Failed() {
			break
		}
	}
	r.settleDoubts()
	if r.log.Failed() {
		return nil, r.log
	}
	return sortedValues(r.changes), r.log
}

func (r *run) warnf(at token.Position, format string, args ...any) {
	r.log.Add(report.Warning, at, format, args...)
}

// doubtf records what would change the wire format, or might. The run goes on, so that the user sees all that Accept would cover.
func (r *run) doubtf(at token.Position, format string, args ...any) {
	r.doubts.Errorf(at, format, args...)
}

func (r *run) settleDoubts() {
	level := report.Warning
	if r.doubts.Failed() && !r.Accept {
		level = report.Error
		r.log.Errorf(token.Position{}, "the wire format is not proved to stay; mend what follows or, to migrate all the same, add -accept")
	}
	for _, m := range r.doubts.Messages() {
		r.log.Add(level, m.Pos, "%s", m.Text)
	}
}

func (r *run) position(pos token.Pos) token.Position { return r.parser.Fset.PositionFor(pos, false) }

func sortedValues[V any](byName map[string]V) []V {
	var values []V
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		values = append(values, byName[name])
	}
	return values
}
