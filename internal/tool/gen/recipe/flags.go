package recipe

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/buildtag"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// The endings of output files' names.
const (
	Suffix     = "_kiln.go"
	TestSuffix = "_kiln_test.go"
)

// A Call is a command line of kiln gen, or of a command that stands in for another tool.
type Call struct {
	Recipe Recipe // without Files, which differ from package to package
	// HasRecipe is whether any flag of the recipe was given, if only with its default value.
	HasRecipe bool
	// OutputDir is the folder that -o named, if any.
	OutputDir string

	Packages []string
	Files    []string
	Tags     string // sorted, and separated by commas

	Check, Strict, Verbose bool

	// The rest is for the commands that stand in for other tools. Their Files may be folders.
	Version      bool
	wholePackage bool
	buildFlags   string
}

// Parse reads the arguments of kiln gen. Flags may follow packages and files.
// A request for help is flag.ErrHelp.
func Parse(args []string) (Call, error) {
	var c Call
	flags := c.flagSet("gen")
	rest, err := ParseInterspersed(flags, args)
	if err != nil {
		return Call{}, err
	}
	for _, arg := range rest {
		switch {
		case strings.HasPrefix(arg, "-"):
			return Call{}, fmt.Errorf("%q is neither a package nor a file", arg)
		case strings.HasSuffix(arg, ".go"):
			c.Files = append(c.Files, arg)
		default:
			c.Packages = append(c.Packages, arg)
		}
	}
	if len(c.Files) > 0 && len(c.Packages) > 0 {
		return Call{}, errors.New("name either packages or files, not both")
	}
	flags.Visit(func(f *flag.Flag) {
		c.HasRecipe = c.HasRecipe || !slices.Contains([]string{"check", "strict", "tags", "v"}, f.Name)
	})
	return c, nil
}

// ParseInterspersed parses flags, which may follow the other arguments, and returns those.
func ParseInterspersed(flags *flag.FlagSet, args []string) (rest []string, err error) {
	flags.SetOutput(io.Discard)
	for {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		if flags.NArg() == 0 {
			return rest, nil
		}
		rest, args = append(rest, flags.Arg(0)), flags.Args()[1:]
	}
}

// Usage describes the flags of kiln gen, easyjson or codecgen.
func Usage(command string) string {
	var text strings.Builder
	flags := new(Call).flagSet(command)
	flags.SetOutput(&text)
	flags.PrintDefaults()
	return text.String()
}

// flagSet defines the flags of a tool's command, or else those of kiln gen.
func (c *Call) flagSet(command string) *flag.FlagSet {
	flags := flag.NewFlagSet(command, flag.ContinueOnError)
	for _, t := range tools {
		if t.command == command {
			t.bind(c, flags)
			return flags
		}
	}
	r := &c.Recipe
	flags.BoolVar(&r.All, "all", false, "take every named struct, slice, array and map type, marked or not")
	flags.Var(&r.Type, "type", "take the types whose whole name matches `regexp`, marked or not")
	flags.Var(&r.Exclude, "exclude", "leave out the types whose whole name matches `regexp`")

	flags.Func("formats", "generate the formats in `list`, of "+strings.Join(catalog.Names(), ",")+" (default "+DefaultFormat+")", r.setFormats)
	flags.Func("naming", "name untagged fields by `rule`: go, snake, camel or kebab (default go)", r.setNaming)
	flags.BoolVar(&r.Dialect.OmitEmpty, "omitempty", false, "treat every field as omitempty")
	flags.Func("tag-keys", "read the struct tags in `list`, first to last, such as api,json", r.setTagKeys)
	flags.Func("only", "generate one `direction`: encode or decode", r.setOnly)
	flags.BoolVar(&r.StdMarshalers, "std-marshalers", false, "add MarshalJSON and UnmarshalJSON methods")

	flags.Func("o", "write to `file`, whose name ends in "+Suffix+" or "+TestSuffix, c.setOutput)
	flags.Func("constraint", "add the build constraint `expr` to the output", r.setConstraint)
	flags.Func("tags", "read the packages with the build tags in `list`", c.setTags)

	flags.BoolVar(&c.Check, "check", false, "write nothing, and fail if any output is stale")
	flags.BoolVar(&c.Strict, "strict", false, "fail if anything falls to the reflection engine")
	flags.BoolVar(&c.Verbose, "v", false, "say what is written, what is skipped, and what falls to the reflection engine")
	return flags
}

// ParseFormats reads a list of formats, and returns it sorted.
func ParseFormats(list string) ([]string, error) {
	formats := parseSet(list)
	for _, format := range formats {
		if !slices.Contains(catalog.Names(), format) {
			return nil, fmt.Errorf("unknown format %q; the formats are %s", format, strings.Join(catalog.Names(), ", "))
		}
	}
	return formats, nil
}

func parseSet(list string) []string {
	items := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	slices.Sort(items)
	return slices.Compact(items)
}

func (r *Recipe) setFormats(list string) (err error) {
	r.Formats, err = ParseFormats(list)
	switch {
	case err == nil && len(r.Formats) == 0:
		return errors.New("the list is empty")
	case slices.Equal(r.Formats, []string{DefaultFormat}):
		r.Formats = nil
	}
	return err
}

func (r *Recipe) setNaming(name string) (err error) {
	r.Dialect.Naming, err = schema.ParseNaming(name)
	return err
}

func (r *Recipe) setTagKeys(list string) error {
	r.Dialect.Tags = list
	return r.Dialect.Check()
}

func (r *Recipe) setOnly(name string) error {
	i := slices.Index(directionNames, name)
	if i < 0 {
		return errors.New("the directions are encode and decode")
	}
	r.Only = emit.Direction(i)
	return nil
}

func (r *Recipe) setConstraint(expr string) (err error) {
	r.Constraint, err = buildtag.Parse(expr)
	return err
}

func (c *Call) setTags(list string) error {
	c.Tags = strings.Join(parseSet(list), ",")
	return nil
}

func (c *Call) setOutput(path string) error {
	dir, name := filepath.Split(path)
	switch {
	case !schema.IsOutput(name):
		return fmt.Errorf("the name must end in %s or %s", Suffix, TestSuffix)
	case !buildtag.OfName(name).IsZero():
		return fmt.Errorf("go would compile a file of this name only for %s", buildtag.OfName(name))
	}
	c.OutputDir, c.Recipe.Output = dir, name
	return checkFirstByte(name)
}

func checkFirstByte(name string) error {
	switch {
	case strings.HasPrefix(name, "_") || strings.HasPrefix(name, "."):
		return fmt.Errorf("go ignores a file whose name starts with %q", name[0])
	case strings.HasPrefix(name, "-"):
		return errors.New("go refuses a file whose name starts with '-'")
	}
	return nil
}
