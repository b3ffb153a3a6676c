package shape

import (
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/kiln/kiln/internal/kernel/style"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file describes numbers, strings, times and bytes. Its patterns mean the same in Go's and in ECMAScript's expressions.

const (
	digits        = `(0|[1-9][0-9]*)`
	numberPattern = `-?` + digits + `(\.[0-9]+)?([eE][-+]?[0-9]+)?`
)

func whole(pattern string) string { return "^" + pattern + "$" }

func (b *builder) scalar(n *schema.Node) Shape {
	var s Shape
	switch {
	case n.Builtin == schema.Duration:
		return b.duration()
	case n.Builtin == schema.Number && b.Reading:
		return either(Shape{Kind: Number}, Shape{Kind: String, Pattern: whole(numberPattern), Numeric: true})
	case n.Builtin == schema.Number:
		return Shape{Kind: Number}
	case n.Kind == reflect.Bool:
		s.Kind = Boolean
	case n.Kind == reflect.String:
		s.Kind = String
	case n.Kind == reflect.Float32:
		s = Shape{Kind: Number, Min: "-3.4028235e38", Max: "3.4028235e38"}
	case n.Kind == reflect.Float64:
		s.Kind = Number
	default:
		s = integer(n.Kind)
	}
	if schema.IsDuration(n.Type) {
		s.Note = "In nanoseconds."
		return s
	}
	known := b.source.Type(n.Type)
	s.Known = known.Constants
	if known.Closed {
		s.Min, s.Max = "", ""
		for _, c := range known.Constants {
			s.Values = append(s.Values, c.Value)
		}
	}
	return s
}

func integer(kind reflect.Kind) Shape {
	least, most := schema.RangeOf(kind)
	return Shape{Kind: Integer, Min: strconv.FormatInt(least, 10), Max: strconv.FormatUint(most, 10)}
}

// integerText describes an integer as a key has it.
func (b *builder) integerText(signed bool, rules *schema.Rules) Shape {
	pattern := digits
	switch isLenient := b.Reading && !rules.StrictText; {
	case isLenient && signed:
		pattern = `[-+]?[0-9]+`
	case isLenient:
		pattern = `[0-9]+`
	case signed:
		pattern = `-?` + digits
	}
	return Shape{Kind: String, Pattern: whole(pattern), Numeric: true}
}

// quoted describes a field with the option string, whose JSON stands within a string.
func (b *builder) quoted(n *schema.Node) Shape {
	held := n.Elem
	if n.Builtin != schema.Opt {
		held = b.plan.Root(schema.TargetOf(n.Type))
	}
	isLenient := b.Reading && !n.Rules.StrictText
	s := Shape{Kind: String, Numeric: !isLenient}
	switch {
	case b.Reading && held.Decode != schema.NoMethod:
		return Shape{Kind: String}
	case held.Kind == reflect.Bool:
		s = Shape{Kind: String, Values: []any{"true", "false"}}
	case held.Builtin == schema.Number, schema.IsFloat(held.Kind):
		s.Pattern = numberPattern
	case held.Kind == reflect.String:
		s = Shape{Kind: String, Pattern: `"[\s\S]*"`, Note: "A string in JSON's own quotes."}
	case isLenient && schema.IsSigned(held.Kind):
		s.Pattern = `-?[0-9]+`
	default:
		s.Pattern = strings.Trim(b.integerText(schema.IsSigned(held.Kind), n.Rules).Pattern, "^$")
	}
	switch {
	case s.Pattern == "" && isLenient:
		s.Values = append(s.Values, "null")
	case isLenient:
		s.Pattern = whole("(" + s.Pattern + "|null)")
	case s.Pattern != "":
		s.Pattern = whole(s.Pattern)
	}
	if b.Reading && n.Builtin == schema.Opt {
		return either(s, b.scalar(held))
	}
	return s
}

func (b *builder) duration() Shape {
	s := Shape{Kind: String, Note: `A duration such as "1h30m0s".`, Pattern: whole(`-?([0-9]+(\.[0-9]+)?(ns|µs|ms|s|m|h))+`)}
	if b.Reading {
		s.Pattern = whole(`[-+]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)`)
	}
	return s
}

var unitsSince1970 = map[string]string{"unix": "Seconds", "unixmilli": "Milliseconds", "unixmicro": "Microseconds", "unixnano": "Nanoseconds"}

func (b *builder) time(format string) Shape {
	switch layout := style.Layout(format); {
	case style.IsCount(format):
		s := integer(reflect.Int64)
		s.Note = unitsSince1970[format] + " since 1970-01-01T00:00:00Z."
		return s
	case layout == "" || layout == time.RFC3339 || layout == time.RFC3339Nano:
		return Shape{Kind: String, Format: "date-time"}
	case layout == time.DateOnly:
		return Shape{Kind: String, Format: "date"}
	default:
		example := time.Date(2006, time.January, 2, 15, 4, 5, 0, time.UTC).Format(layout)
		return Shape{Kind: String, Note: "A time such as " + strconv.Quote(example) + "."}
	}
}

// byteShapes has each format of bytes. Validators know only the encoding base64, so the others have patterns.
var byteShapes = map[string]Shape{
	"":             {Encoding: "base64"},
	"base64":       {Encoding: "base64"},
	"base64url":    {Encoding: "base64url", Pattern: whole(`([-_A-Za-z0-9]{4})*([-_A-Za-z0-9]{2}==|[-_A-Za-z0-9]{3}=)?`)},
	"base64raw":    {Note: "Base64 without padding.", Pattern: whole(`([+/A-Za-z0-9]{4})*([+/A-Za-z0-9]{2,3})?`)},
	"base64urlraw": {Note: "Base64 for URLs, without padding.", Pattern: whole(`([-_A-Za-z0-9]{4})*([-_A-Za-z0-9]{2,3})?`)},
	"base32":       {Encoding: "base32", Pattern: whole(`([A-Z2-7]{2}[A-Z2-7=]{6})*`)},
	"hex":          {Encoding: "base16", Pattern: whole(`([0-9a-fA-F]{2})*`)},
	"ascii85":      {Note: "Bytes in Ascii85."},
	"string":       {},
}

func (b *builder) bytes(n *schema.Node) Shape {
	f := style.Bytes(n.Style.Format)
	s := byteShapes[n.Style.Format]
	s.Kind = String
	if n.Kind == reflect.Array && f.Plain {
		s.Length, s.Sized = f.EncodedLen(n.Len), true
	}
	return s
}

// defaultOf returns a field's default as JSON has it, or nil if there is none or a method would spell it.
func defaultOf(f *schema.Field) any {
	held := f.Node.Target()
	switch {
	case f.Default == nil || held == nil || held.Encode != schema.NoMethod:
		return nil
	case held.Builtin == schema.Duration:
		return time.Duration(f.Default.(int64)).String()
	case held.Builtin == schema.Number:
		return f.Default
	}
	value := f.Default
	if number, ok := value.(float64); ok && held.Kind == reflect.Float32 {
		value = float32(number)
	}
	if f.Quoted {
		return Literal(value)
	}
	return value
}
