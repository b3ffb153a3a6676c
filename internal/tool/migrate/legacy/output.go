package legacy

import (
	"bytes"
	"errors"
	"fmt"
	"go/build/constraint"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/migrate/module"
	"github.com/kiln/kiln/internal/tool/migrate/query"
)

// An Output is a file that one of the tools wrote, or that a go:generate line would have it write.
type Output struct {
	Tool *Tool
	Path string
	Old  *File // nil if there is no such file yet

	Line  *GenerateLine // nil if the job has to be read from the file
	Job   recipe.Job
	Types []string // that get methods, sorted
	Files []string // the base names of those that declare the types
	Build module.Build
}

// Dir returns the output's folder.
func (o *Output) Dir() string { return filepath.Dir(o.Path) }

// HasPast reports whether the old tool wrote the file, or would have. Its line may have been Kiln's all along.
func (o *Output) HasPast() bool { return o.Old != nil || !o.Line.isKilns }

// Style returns how the output's job encodes.
func (o *Output) Style() Style { return Style{o.Tool, o.Job.Recipe.Dialect} }

// InferJob gives an output that no line describes the plainest command line that writes it, for just its types.
func (o *Output) InferJob(layouts []Layout) error {
	flags, err := o.Old.inferFlags(layouts)
	if err != nil {
		return err
	}
	for _, choice := range o.selections() {
		_, jobs, err := recipe.ParseJobs(o.Tool.Name, slices.Concat(flags, choice), "")
		if err != nil {
			return err
		}
		name, types, err := gen.Selection(o.Dir(), jobs[0].Recipe)
		if err == nil && name == filepath.Base(o.Path) && slices.Equal(slices.Sorted(slices.Values(types)), o.Types) {
			o.Job = jobs[0]
			o.Job.Dir = o.Dir()
			return nil
		}
	}
	return errors.New("found no command that generates this file for just its types; add a go:generate line that does")
}

// selections returns the arguments that might choose an output's types and its name, the plainest first.
func (o *Output) selections() [][]string {
	files := slices.Compact(slices.Sorted(slices.Values(o.Files)))
	byName := []string{"-type", strings.Join(o.Types, "|")}
	if o.Tool == Codecgen {
		return combinations([][]string{{"-o", filepath.Base(o.Path)}}, [][]string{files, slices.Concat(byName, files)})
	}
	inputs := [][]string{{"."}}
	if len(files) == 1 {
		inputs = [][]string{files, {"."}}
	}
	var choices [][]string
	for _, selection := range [][]string{nil, {"-all"}, byName} {
		for _, name := range [][]string{nil, {"-output_filename", filepath.Base(o.Path)}} {
			choices = append(choices, combinations([][]string{slices.Concat(selection, name)}, inputs)...)
		}
	}
	return choices
}

// inferFlags returns the flags under which a tool wrote a file, but for those that choose its types and its name.
func (f *File) inferFlags(layouts []Layout) ([]string, error) {
	choices := easyjsonChoices()
	if f.Tool == Codecgen {
		choices = codecgenChoices(layouts)
	}
	var best []string
	least := -1
	for _, choice := range choices {
		s, err := f.Tool.Style(choice)
		if err != nil {
			return nil, err
		}
		if n := s.Misfit(layouts); least < 0 || n < least {
			best, least = choice, n
		}
	}
	return slices.Concat(best, f.shownFlags()), nil
}

var (
	plainBytes = regexp.MustCompile(`= \[\]byte\(in\.String\(\)\)|out\.String\(string\(.*\[:\]\)\)`)
	// Without -ta, a struct's encoder chooses its form at run time.
	choosesForm = regexp.MustCompile(`if yyr\d+ \|\| yy2arr\d+`)
	structForm  = regexp.MustCompile(`(?s)const yyr\d+ bool.*?EncWrite(Array|Map)Start`)
)

// shownFlags returns the flags that have left a mark of their own in the file.
func (f *File) shownFlags() (flags []string) {
	add := func(shown bool, args ...string) {
		if shown {
			flags = append(flags, args...)
		}
	}
	tags := buildTagsOf(f.File)
	if f.Tool == Codecgen {
		if form := structForm.FindSubmatch(f.Content); form != nil && !choosesForm.Match(f.Content) {
			flags = append(flags, fmt.Sprint("-ta=", string(form[1]) == "Array"))
		}
		add(tags != "", "-t", tags)
		return flags
	}
	add(len(query.ReceiversOf(f.File, "MarshalJSON")) == 0, "-no_std_marshalers")
	add(bytes.Contains(f.Content, []byte(`Reason: "unknown field"`)), "-disallow_unknown_fields")
	add(bytes.Contains(f.Content, []byte("UnsafeFieldName(true)")), "-disable_members_unescape")
	add(plainBytes.Match(f.Content), "-byte")
	add(tags != "", "-build_tags", tags)
	return flags
}

// Style returns how a tool encodes under some flags.
func (t *Tool) Style(flags []string) (Style, error) {
	rest := []string{"x.go"} // the command line needs files, which are never read
	if t == Codecgen {
		rest = []string{"-o", "y.go", "x.go"}
	}
	_, jobs, err := recipe.ParseJobs(t.Name, slices.Concat(flags, rest), "")
	if err != nil {
		return Style{}, err
	}
	return Style{t, jobs[0].Recipe.Dialect}, nil
}

// combinations returns each of the first with each of the second, the plainest first.
func combinations(first, second [][]string) (all [][]string) {
	for _, b := range second {
		for _, a := range first {
			all = append(all, slices.Concat(a, b))
		}
	}
	return all
}

func easyjsonChoices() [][]string {
	return combinations(
		[][]string{nil, {"-snake_case"}, {"-lower_camel_case"}},
		[][]string{nil, {"-omit_empty"}, {"-omit_zero"}, {"-omit_empty", "-omit_zero"}})
}

var tagKey = regexp.MustCompile(`(\w+):"`)

// codecgenChoices tries, for -st, each key that the fields' tags have, and each pair of them.
func codecgenChoices(layouts []Layout) [][]string {
	keys := []string{"codec", "json"}
	for _, l := range layouts {
		for _, m := range l.Members {
			for _, match := range tagKey.FindAllStringSubmatch(string(m.Tag), -1) {
				if !slices.Contains(keys, match[1]) {
					keys = append(keys, match[1])
				}
			}
		}
	}
	lists := [][]string{nil}
	for _, key := range keys {
		lists = append(lists, []string{"-st", key})
	}
	for _, first := range keys {
		for _, second := range keys {
			if first != second {
				lists = append(lists, []string{"-st", first + "," + second})
			}
		}
	}
	for _, key := range keys[2:] {
		lists = append(lists, []string{"-st", key + ",codec,json"})
	}
	return combinations(lists, [][]string{nil, {"-oe=true"}, {"-oe=false"}})
}

// buildTagsOf returns the argument of the flag that gave a file its build constraint.
func buildTagsOf(file *source.File) string {
	for _, group := range file.Syntax.Comments {
		for _, comment := range group.List {
			expr, err := constraint.Parse(comment.Text)
			if err == nil && group.Pos() < file.Syntax.Package && plusBuild(expr) != "" {
				return plusBuild(expr)
			}
		}
	}
	return ""
}

var releaseTag = regexp.MustCompile(`^go1\.\d+$`)

// plusBuild spells a constraint as the old tools' flags take it, without the release that codecgen adds.
func plusBuild(expr constraint.Expr) string {
	lines, _ := constraint.PlusBuildLines(expr) // what came from such a line can go back
	options := []string{""}
	for _, line := range lines {
		var joined []string
		for _, option := range options {
			for _, next := range strings.Fields(strings.TrimPrefix(line, "// +build")) {
				tags := strings.Split(option+","+next, ",")
				tags = slices.DeleteFunc(tags, func(tag string) bool { return tag == "" || releaseTag.MatchString(tag) })
				joined = append(joined, strings.Join(tags, ","))
			}
		}
		options = joined
	}
	return strings.TrimSpace(strings.Join(options, " "))
}
