package recipe

import (
	"errors"
	"flag"
	"go/build/constraint"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/buildtag"
)

// This file holds the flags of the commands that stand in for other tools, as far as they shape output.

// A tool is such a command.
type tool struct {
	command string
	bind    func(*Call, *flag.FlagSet)
	args    func(r Recipe, tags string) []string
}

var tools = map[*schema.Rules]tool{
	compat.EasyJSON: {"easyjson", (*Call).BindEasyJSON, easyJSONArgs},
	compat.GoCodec:  {"codecgen", (*Call).BindCodecgen, codecgenArgs},
}

// Tool returns the name of the kiln command that follows r.
func (r Recipe) Tool() string {
	if t, ok := tools[r.Dialect.Rules]; ok {
		return t.command
	}
	return "gen"
}

// parseCommand reads the arguments that a header records for a command.
func parseCommand(command string, args []string) (Call, error) {
	for _, t := range tools {
		if t.command == command {
			var c Call
			flags := flag.NewFlagSet(command, flag.ContinueOnError)
			flags.SetOutput(io.Discard)
			t.bind(&c, flags)
			err := flags.Parse(args)
			c.Files = flags.Args()
			return c, err
		}
	}
	if command != "gen" {
		return Call{}, errors.New("the header names no command")
	}
	return Parse(args)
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

// BindEasyJSON makes c a call of kiln easyjson, and defines its flags.
func (c *Call) BindEasyJSON(flags *flag.FlagSet) {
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

// BindCodecgen makes c a call of kiln codecgen, and defines its flags.
func (c *Call) BindCodecgen(flags *flag.FlagSet) {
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
