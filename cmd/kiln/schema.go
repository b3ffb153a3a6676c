package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/export"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
)

const schemaDetails = `It describes the types that are generated for JSON or, under -as proto, for
protobuf, and all that they hold. Where no type is generated, it takes the
exported structs. One type gives a JSON Schema whose root is that type.

Above a type or an alias of it, //kiln:enum says that its constants are its only
values, and //kiln:schema what its marshal methods write:

	//kiln:schema integer | "auto" | []Point

Flags:
`

// A schemaCall is a command line of kiln schema.
type schemaCall struct {
	export.Request
	output string
	check  bool
}

func (c *schemaCall) flagSet() *flag.FlagSet {
	flags := flag.NewFlagSet("schema", flag.ContinueOnError)
	flags.Func("as", "write in `language`: jsonschema, openapi, typescript or proto", func(name string) error {
		if c.As = export.Language(name); !slices.Contains(export.Languages, c.As) {
			return errors.New("the languages are jsonschema, openapi, typescript and proto")
		}
		return nil
	})
	flags.Func("for", "describe one `direction`: what Kiln accepts (read) or produces (write, the default)", func(name string) error {
		if c.Reading = name == "read"; !c.Reading && name != "write" {
			return errors.New("the directions are read and write")
		}
		return nil
	})
	flags.Func("format", "go by the rules of `format`, json or jsonv2, in place of the one that a type is generated for", func(name string) error {
		if c.JSON = map[string]*schema.Format{"json": schema.JSON, "jsonv2": schema.JSONv2}[name]; c.JSON == nil {
			return errors.New("the formats are json and jsonv2")
		}
		return nil
	})
	flags.Var(&c.Type, "type", "take the types whose whole name matches `regexp`, marked or not")
	flags.StringVar(&c.output, "o", "", "write to `file`, and not to the standard output")
	flags.BoolVar(&c.check, "check", false, "write nothing, and fail if the file of -o is out of date")
	flags.StringVar(&c.Tags, "tags", "", "read the packages with the build tags in `list`")
	flags.BoolVar(&c.NilAsEmpty, "nil-as-empty", false, "describe calls with the option NilAsEmpty")
	flags.BoolVar(&c.DisallowUnknownFields, "disallow-unknown-fields", false, "describe calls with the option DisallowUnknownFields")

	flags.Func("naming", "name untagged fields by `rule`, in place of the one that they are generated with", func(name string) error {
		naming, err := schema.ParseNaming(name)
		c.Dialect = append(c.Dialect, func(d *schema.Dialect) { d.Naming = naming })
		return err
	})
	flags.BoolFunc("omitempty", "treat every field as omitempty", func(text string) error {
		on, err := strconv.ParseBool(text)
		c.Dialect = append(c.Dialect, func(d *schema.Dialect) { d.OmitEmpty = on })
		return err
	})
	flags.Func("tag-keys", "read the struct tags in `list`, first to last", func(list string) error {
		c.Dialect = append(c.Dialect, func(d *schema.Dialect) { d.Tags = list })
		return schema.Dialect{Tags: list}.Check()
	})
	return flags
}

// flagUsage describes the flags of a set.
func flagUsage(flags *flag.FlagSet) string {
	var text strings.Builder
	flags.SetOutput(&text)
	flags.PrintDefaults()
	return text.String()
}

func runSchema(args []string, stdout, stderr io.Writer) (err error) {
	var c schemaCall
	c.Packages, err = recipe.ParseInterspersed(c.flagSet(), args)
	switch {
	case err != nil:
		return usageError{err}
	case c.As == "":
		return usageError{errors.New("choose the language with -as jsonschema, openapi, typescript or proto")}
	case c.check && c.output == "":
		return usageError{errors.New("-check needs -o, for the file to compare with")}
	case strings.HasSuffix(c.output, ".go"):
		return usageError{fmt.Errorf("-o %s would put a schema in a Go file", c.output)}
	case len(c.Packages) == 0:
		c.Packages = []string{"."}
	}
	log := new(report.Log)
	text := export.Run(c.Request, log)
	if err := printLog(stderr, log, false); err != nil {
		return err
	}
	if c.output != "" {
		return export.Store(c.output, text, c.check)
	}
	_, err = stdout.Write(text)
	return err
}
