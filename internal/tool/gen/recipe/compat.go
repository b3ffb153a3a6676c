package recipe

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"go/build/constraint"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/buildtag"
)

// This file holds the command lines of the commands that stand in for other tools.

// A tool is such a command.
type tool struct {
	command string
	bind    func(*Call, *flag.FlagSet)
	args    func(r Recipe, tags string) []string
	jobs    func(c *Call, goFile string) ([]Job, error)
}

var tools = map[*schema.Rules]tool{
	compat.EasyJSON: {"easyjson", (*Call).bindEasyJSON, easyJSONArgs, (*Call).easyJSONJobs},
	compat.GoCodec:  {"codecgen", (*Call).bindCodecgen, codecgenArgs, (*Call).codecgenJobs},
}

// Tool returns the name of the kiln command that follows r.
func (r Recipe) Tool() string {
	if t, ok := tools[r.Dialect.Rules]; ok {
		return t.command
	}
	return "gen"
}

// A Job is one recipe of such a command, to follow in one directory.
type Job struct {
	Dir    string
	Recipe Recipe
	Tags   string
}

// ParseJobs reads the arguments of kiln easyjson or kiln codecgen, and touches no file. goFile is that of
// the go:generate line, if there is one. The jobs' folders are as the arguments spell them, and -version has no job.
func ParseJobs(command string, args []string, goFile string) (Call, []Job, error) {
	c, err := parseCommand(command, args)
	if err != nil || c.Version {
		return c, nil, err
	}
	jobs, err := tools[c.Recipe.Dialect.Rules].jobs(&c, goFile)
	return c, jobs, err
}

// parseCommand reads the arguments of any command that a header may record.
func parseCommand(command string, args []string) (c Call, err error) {
	if command == "gen" {
		return Parse(args)
	}
	flags := c.flagSet(command)
	if c.Recipe.Tool() != command {
		return c, errors.New("the header names no command")
	}
	c.Files, err = ParseInterspersed(flags, args)
	return c, err
}

var easySwitches = []struct {
	flag  string
	bit   schema.Switches
	usage string
}{
	{"snake_case", compat.SnakeCase, "name untagged fields in snake_case"},
	{"lower_camel_case", compat.LowerCamelCase, "name untagged fields in lowerCamelCase"},
	{"omit_zero", compat.OmitZero, "treat every field as omitzero"},
	{"disallow_unknown_fields", schema.DisallowUnknown, "make a key that matches no field an error"},
	{"disable_members_unescape", schema.VerbatimKeys, "match keys to fields without unescaping them"},
	{"byte", schema.BytesAsText, "write bytes as a plain string, not as base64"},
}

const typeUsage = "take the types whose whole name matches `regexp`, and no others"

// bindEasyJSON makes c a call of kiln easyjson, and defines its flags.
func (c *Call) bindEasyJSON(flags *flag.FlagSet) {
	r := &c.Recipe
	r.Dialect.Rules, r.StdMarshalers = compat.EasyJSON, true
	flags.BoolVar(&r.All, "all", false, "take every struct type, marked or not")
	flags.Var(&r.Type, "type", typeUsage)
	for _, s := range easySwitches {
		flags.BoolFunc(s.flag, s.usage, boolSetter(func(on bool) { r.setSwitch(s.bit, on) }))
	}
	flags.BoolVar(&r.Dialect.OmitEmpty, "omit_empty", false, "treat every field as omitempty")
	flags.BoolFunc("no_std_marshalers", "add no MarshalJSON and UnmarshalJSON methods", boolSetter(func(on bool) { r.StdMarshalers = !on }))
	flags.Func("output_filename", "write to `file`", c.setToolOutput)
	flags.Func("build_tags", "constrain the output by `tags`, as in a +build line, and read the package with them", func(text string) error {
		c.Tags = strings.Join(parseSet(c.Tags+","+positiveTags(text)), ",")
		return r.setBuildTags(text)
	})
	flags.Func("tags", "read the package with the build tags in `list` too", func(list string) error { return c.setTags(c.Tags + "," + list) })
	flags.BoolVar(&c.wholePackage, "pkg", false, "with no arguments, take the whole package of $GOFILE")
	flags.StringVar(&c.buildFlags, "gen_build_flags", "", "read the package with the -mod, -modfile and -tags among these `flags` of go build")
	flags.BoolVar(&c.Version, "version", false, "print the version")
	flags.Bool("stubs", false, "no effect: working methods need no stubs before them")
	flags.Bool("noformat", false, "no effect: output is always formatted")
	flags.Bool("leave_temps", false, "no effect: there are no temporary files")
}

// easyJSONJobs returns one job for each file or folder.
func (c *Call) easyJSONJobs(goFile string) ([]Job, error) {
	inputs := c.Files
	switch {
	case len(inputs) > 0:
	case c.wholePackage:
		inputs = []string{filepath.Dir(goFile)}
	case goFile != "":
		inputs = []string{goFile}
	default:
		return nil, errors.New("name a file or a folder")
	}
	if c.Recipe.Output != "" && len(inputs) > 1 {
		return nil, errors.New("-output_filename can name the output of only one file or folder")
	}
	_, moreTags := c.GoFlags()
	tags := strings.Join(parseSet(c.Tags+","+moreTags), ",")

	var jobs []Job
	for _, input := range inputs {
		job := Job{Dir: filepath.Clean(input), Recipe: c.Recipe, Tags: tags}
		if strings.HasSuffix(input, ".go") {
			job.Dir, job.Recipe.Files = filepath.Dir(input), []string{filepath.Base(input)}
		}
		if c.Recipe.Output != "" && !samePlace(cmp.Or(c.OutputDir, "."), job.Dir) {
			return nil, fmt.Errorf("methods must stand beside their types; write -output_filename %s", filepath.Join(job.Dir, c.Recipe.Output))
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

var loadingFlag = regexp.MustCompile(`(?:^|\s)--?(mod|modfile|tags)[=\s]+('[^']*'|"[^"]*"|\S+)`)

// GoFlags returns what -gen_build_flags says of how to find the package's files. The rest served only to compile it.
func (c *Call) GoFlags() (flags []string, tags string) {
	for _, match := range loadingFlag.FindAllStringSubmatch(c.buildFlags, -1) {
		if name, value := match[1], strings.Trim(match[2], `'"`); name == "tags" {
			tags = value
		} else {
			flags = append(flags, "-"+name+"="+value)
		}
	}
	return flags, tags
}

func easyJSONArgs(r Recipe, tags string) []string {
	var args argList
	args.toggle("-all", r.All)
	args.value("-type", r.Type.String())
	for _, s := range easySwitches {
		args.toggle("-"+s.flag, r.Dialect.Has(s.bit))
	}
	args.toggle("-omit_empty", r.Dialect.OmitEmpty)
	args.toggle("-no_std_marshalers", !r.StdMarshalers)
	args.value("-build_tags", r.BuildTags)
	if tags != positiveTags(r.BuildTags) {
		args.value("-tags", tags)
	}
	args.value("-output_filename", r.Output)
	return append(args, r.Files...)
}

// bindCodecgen makes c a call of kiln codecgen, and defines its flags.
func (c *Call) bindCodecgen(flags *flag.FlagSet) {
	r := &c.Recipe
	r.Dialect.Rules, r.All, r.Formats = compat.GoCodec, true, []string{"binc", "cbor", "json", "msgpack", "simple"}
	flags.Func("o", "write to `file`", c.setToolOutput)
	flags.Var(&r.Type, "type", typeUsage)
	flags.Var(&r.Containing, "r", "take only the types in whose name `regexp` is found")
	flags.Var(&r.NotContaining, "nr", "leave out the types in whose name `regexp` is found")
	flags.Func("st", "read the struct tags in `list`, first to last (default codec,json)", func(list string) error {
		err := r.setTagKeys(list)
		r.Dialect = r.Dialect.Plain()
		return err
	})
	flags.Func("t", "constrain the output by `tags`, as in a +build line", r.setBuildTags)
	flags.Func("rt", "read the package with the build tags in `list`", c.setTags)
	flags.Func("ta", "write structs as arrays always (`true`) or never (false)", boolSetter(func(on bool) {
		r.setSwitch(compat.AlwaysArray, on)
		r.setSwitch(compat.NeverArray, !on)
	}))
	flags.Func("oe", "leave empty fields out always (`true`) or never (false)", boolSetter(func(on bool) {
		r.Dialect.OmitEmpty = on
		r.setSwitch(compat.NeverOmit, !on)
	}))
	flags.BoolVar(&c.Version, "version", false, "print the version")
	flags.Func("c", "the import `path` of the codec package: go-codec's own, or Kiln's", func(path string) error {
		if path != "github.com/ugorji/go/codec" && path != compat.CodecPath {
			return errors.New("the output can only work with " + compat.CodecPath + ", not with a fork")
		}
		return nil
	})
	flags.Func("j", "no effect, `true` or false: JSON and the binary formats each have code of their own", boolSetter(func(bool) {}))
	flags.Int64("d", 0, "no effect: generated names are the same on every run")
	flags.Bool("nx", false, "no effect: extensions are looked for only if the Handle has some")
	flags.Bool("x", false, "no effect: there are no temporary files")
	flags.Bool("u", false, "no effect, as in codecgen")
}

// codecgenJobs returns the one job of a call.
func (c *Call) codecgenJobs(string) ([]Job, error) {
	switch {
	case c.Recipe.Output == "":
		return nil, errors.New("name the output with -o")
	case len(c.Files) == 0:
		return nil, errors.New("name the Go files whose types are to be covered")
	}
	job := Job{Dir: filepath.Clean(c.OutputDir), Recipe: c.Recipe, Tags: c.Tags}
	for _, file := range c.Files {
		if !strings.HasSuffix(file, ".go") {
			return nil, fmt.Errorf("%s is no Go file", file)
		}
		if !samePlace(filepath.Dir(file), job.Dir) {
			return nil, fmt.Errorf("methods must stand beside their types, but %s is not in the folder of the output", file)
		}
		job.Recipe.Files = append(job.Recipe.Files, filepath.Base(file))
	}
	return []Job{job}, nil
}

func codecgenArgs(r Recipe, tags string) []string {
	var args argList
	args.value("-type", r.Type.String())
	args.value("-r", r.Containing.String())
	args.value("-nr", r.NotContaining.String())
	args.value("-st", r.Dialect.Tags)
	args.choice("-ta", "true", r.Dialect.Has(compat.AlwaysArray))
	args.choice("-ta", "false", r.Dialect.Has(compat.NeverArray))
	args.choice("-oe", "true", r.Dialect.OmitEmpty)
	args.choice("-oe", "false", r.Dialect.Has(compat.NeverOmit))
	args.value("-t", r.BuildTags)
	args.value("-rt", tags)
	args.value("-o", r.Output)
	return append(args, r.Files...)
}

func boolSetter(set func(on bool)) func(string) error {
	return func(text string) error {
		on, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("want true or false")
		}
		set(on)
		return nil
	}
}

func (r *Recipe) setSwitch(bit schema.Switches, on bool) {
	r.Dialect.Switches &^= bit
	if on {
		r.Dialect.Switches |= bit
	}
}

// setBuildTags takes the syntax of a +build line or, if the text has its operators, of a go:build line.
func (r *Recipe) setBuildTags(text string) error {
	r.BuildTags = strings.TrimSpace(text)
	if r.BuildTags == "" || strings.ContainsAny(text, "&|(") {
		return r.setConstraint(text)
	}
	expr, err := constraint.Parse("// +build " + r.BuildTags)
	if err != nil {
		return err
	}
	return r.setConstraint(expr.String())
}

// positiveTags returns the tags that a constraint names without negation, other than those of platforms, as Call.Tags has them.
func positiveTags(text string) string {
	tags := parseSet(strings.NewReplacer("&", " ", "|", " ", "(", " ", ")", " ").Replace(text))
	return strings.Join(slices.DeleteFunc(tags, func(tag string) bool { return tag[0] == '!' || !buildtag.OfName("_"+tag+".go").IsZero() }), ",")
}

func (c *Call) setToolOutput(path string) error {
	dir, name := filepath.Split(path)
	if path != "" && !strings.HasSuffix(name, ".go") {
		return errors.New("the name must end in .go")
	}
	c.OutputDir, c.Recipe.Output = dir, name
	return checkFirstByte(name)
}

func samePlace(a, b string) bool {
	a, errA := filepath.Abs(a)
	b, errB := filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}
