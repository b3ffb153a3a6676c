package migrate

import (
	"bytes"
	"go/build/constraint"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/source"
)

// inferFlags returns the flags under which a tool wrote a file, but for those that choose its types and its name.
func (r *run) inferFlags(t *tool, file *source.File, content []byte, layouts []layout) ([]string, error) {
	choices := easyjsonChoices()
	if t == codecgen {
		choices = codecgenChoices(layouts)
	}
	var best []string
	least := -1
	for _, choice := range choices {
		s, err := r.styleOfFlags(t, choice)
		if err != nil {
			return nil, err
		}
		if n := s.misfit(layouts); least < 0 || n < least {
			best, least = choice, n
		}
	}
	return slices.Concat(best, shownFlags(t, file, content)), nil
}

// shownFlags returns the flags that leave a mark of their own.
func shownFlags(t *tool, file *source.File, content []byte) []string {
	if t == codecgen {
		return codecgenFlags(file, content)
	}
	return easyjsonFlags(file, content)
}

func (r *run) styleOfFlags(t *tool, flags []string) (style, error) {
	rest := []string{"x.go"}
	if t == codecgen {
		rest = []string{"-o", "y.go", "x.go"}
	}
	jobs, err := r.Jobs(t.name, slices.Concat(flags, rest), "")
	if err != nil {
		return style{}, err
	}
	return styleOf(t, jobs[0].Recipe), nil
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

var plainBytes = regexp.MustCompile(`= \[\]byte\(in\.String\(\)\)|out\.String\(string\(.*\[:\]\)\)`)

func easyjsonFlags(file *source.File, content []byte) []string {
	var flags []string
	add := func(flag string, shown bool) {
		if shown {
			flags = append(flags, flag)
		}
	}
	add("-no_std_marshalers", len(receiversOf(file, "MarshalJSON")) == 0)
	add("-disallow_unknown_fields", bytes.Contains(content, []byte(`Reason: "unknown field"`)))
	add("-disable_members_unescape", bytes.Contains(content, []byte("UnsafeFieldName(true)")))
	add("-byte", plainBytes.Match(content))
	if tags := buildTagsOf(file); tags != "" {
		flags = append(flags, "-build_tags", tags)
	}
	return flags
}

var tagKey = regexp.MustCompile(`(\w+):"`)

func codecgenChoices(layouts []layout) [][]string {
	keys := []string{"codec", "json"}
	for _, l := range layouts {
		for _, m := range l.members {
			for _, match := range tagKey.FindAllStringSubmatch(string(m.tag), -1) {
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

var (
	// Without -ta, a struct's encoder chooses its form at run time.
	choosesForm = regexp.MustCompile(`if yyr\d+ \|\| yy2arr\d+`)
	structForm  = regexp.MustCompile(`(?s)const yyr\d+ bool.*?EncWrite(Array|Map)Start`)
)

func codecgenFlags(file *source.File, content []byte) []string {
	var flags []string
	if form := structForm.FindSubmatch(content); form != nil && !choosesForm.Match(content) {
		flags = append(flags, map[string]string{"Array": "-ta=true", "Map": "-ta=false"}[string(form[1])])
	}
	if tags := buildTagsOf(file); tags != "" {
		flags = append(flags, "-t", tags)
	}
	return flags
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
