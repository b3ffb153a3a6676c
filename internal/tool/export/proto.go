package export

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/kiln/kiln/internal/format/json/shape"
	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file spells the plans of Protocol Buffers as a .proto file.

type protoFile struct {
	*run
	pkg      string
	variants schema.Variants
	// declared has the messages and enumerations, as they were met.
	declared []protoDeclaration
	names    map[schema.Type]string
	imports  map[string]bool
	out      strings.Builder
}

type protoDeclaration struct {
	node  *schema.Node
	claim about.Claim
}

func (r *run) proto(pkg string, roots []root) []byte {
	plan := r.Plan(schema.Protobuf, schema.Dialect{})
	f := &protoFile{run: r, pkg: fieldName(pkg), names: map[schema.Type]string{}, imports: map[string]bool{}}
	f.variants = about.VariantsIn(plan, r.Program, func(err error) { r.Report(err, r.Position(roots[0].Pos)) })
	for _, root := range roots {
		f.addRoot(plan.Root(root.Root.Type), root)
	}
	if r.log.Failed() {
		return nil
	}
	claims := make([]about.Claim, len(f.declared))
	for i, d := range f.declared {
		claims[i] = d.claim
	}
	taken := map[string]bool{}
	for i, name := range about.Settle(claims) {
		f.names[f.declared[i].node.Type], taken[name] = name, true
	}
	slices.SortFunc(f.declared, func(a, b protoDeclaration) int { return cmp.Compare(f.names[a.node.Type], f.names[b.node.Type]) })
	for _, d := range f.declared {
		f.out.WriteString("\n")
		if d.node.Proto() != nil {
			f.message(d.node)
		} else {
			f.enum(d.node, taken)
		}
	}

	head := banner + "\nsyntax = \"proto3\";\n\npackage " + f.pkg + ";\n"
	if len(f.imports) > 0 {
		head += "\n"
	}
	for _, path := range slices.Sorted(maps.Keys(f.imports)) {
		head += "import " + strconv.Quote(path) + ";\n"
	}
	return []byte(head + f.out.String())
}

func (f *protoFile) addRoot(n *schema.Node, root root) {
	switch position := f.Position(root.Pos); {
	case n.Proto() == nil && root.Formats != nil:
		f.log.Errorf(position, "%v is no struct, so it is no message", n.Type)
	case n.Proto() == nil: // a pattern has caught it along with messages
	case n.Proto().Origin != schema.ProtoPlain && n.Proto().Origin != schema.ProtoUnion:
		f.log.Warnf(position, "%v is left out, since it was generated from a .proto file of its own", n.Type)
	default:
		for _, problem := range n.ProtoProblems(f.variants) {
			f.Report(problem, position)
		}
		f.declare(n, "", root.Root.Type.PkgPath())
	}
}

// declare adds a message or an enumeration, and all that it leads to. A struct without a name takes that of its place.
func (f *protoFile) declare(n *schema.Node, place, home string) {
	if _, seen := f.names[n.Type]; seen {
		return
	}
	f.names[n.Type] = ""
	claim := about.Claim{Names: []string{place}, Rank: 2}
	if n.Type.Name() != "" {
		claim = about.Claim{Names: about.Qualified(cmp.Or(f.Program.Type(n.Type).Name, about.NameOf(n.Type)), n.Type.PkgPath())}
		if n.Type.PkgPath() != home {
			claim.Rank = 1
		}
	}
	f.declared = append(f.declared, protoDeclaration{n, claim})
	if n.Proto() == nil {
		return
	}
	fields, _ := n.ProtoFields(f.variants)
	for _, field := range fields {
		if v := field.Proto().Value; isOwnMessage(v) || f.isEnum(v) {
			f.declare(v.Node, claim.Names[0]+about.Identifier(strings.ReplaceAll(field.Key, "_", " ")), home)
		}
	}
}

func isOwnMessage(v schema.ProtoValue) bool {
	return v.Kind.HasFields() && (v.Node.Proto().Origin == schema.ProtoPlain || v.Node.Proto().Origin == schema.ProtoUnion)
}

func (f *protoFile) comment(indent string, comment about.Comment, notes ...string) {
	paragraphs := slices.DeleteFunc(slices.Concat([]string{comment.Text}, notes), func(text string) bool { return text == "" })
	for line := range strings.Lines(strings.Join(paragraphs, "\n\n")) {
		f.out.WriteString(strings.TrimRight(indent+"// "+line, " \n") + "\n")
	}
}

// open starts a message or an enumeration.
func (f *protoFile) open(keyword string, n *schema.Node) {
	comment := f.Program.Type(n.Type).Comment
	f.comment("", comment)
	fmt.Fprintf(&f.out, "%s %s {\n", keyword, f.names[n.Type])
	if comment.Deprecated {
		f.out.WriteString("  option deprecated = true;\n")
	}
}

func (f *protoFile) message(n *schema.Node) {
	f.open("message", n)
	fields, _ := n.ProtoFields(f.variants)
	names := fieldNames{}
	for len(fields) > 0 {
		first := &fields[0]
		if first.Proto().Shape != schema.ProtoOneof {
			f.field("  ", first, f.Field(first.Declared()), names)
			fields = fields[1:]
			continue
		}
		name := "kind"
		if first.Path != nil {
			name = schema.Snake.Apply(first.Declared().Name)
			f.comment("  ", f.Field(first.Declared()))
		}
		count := 1
		for count < len(fields) && slices.Equal(fields[count].Path, first.Path) {
			count++
		}
		members := slices.SortedFunc(slices.Values(fields[:count]), func(a, b schema.Field) int { return cmp.Compare(a.Proto().Number, b.Proto().Number) })
		fmt.Fprintf(&f.out, "  oneof %s {\n", names.take(name))
		for i := range members {
			f.field("    ", &members[i], about.Comment{}, names)
		}
		f.out.WriteString("  }\n")
		fields = fields[count:]
	}
	f.out.WriteString("}\n")
}

func (f *protoFile) field(indent string, field *schema.Field, comment about.Comment, names fieldNames) {
	layout := field.Proto()
	spelling, note := f.typeOf(field)
	var options []string
	switch layout.Shape {
	case schema.ProtoAlways, schema.ProtoOptional, schema.ProtoOpt:
		if !layout.Value.Kind.Merges() { // which has presence as it is
			spelling = "optional " + spelling
		}
	case schema.ProtoRepeated, schema.ProtoPacked:
		spelling = "repeated " + spelling
		if layout.Shape == schema.ProtoRepeated && layout.Value.Kind.IsPackable() {
			options = append(options, "packed = false")
		}
	case schema.ProtoMap:
		spelling = "map<" + layout.Key.Kind.String() + ", " + spelling + ">"
	}
	if comment.Deprecated {
		options = append(options, "deprecated = true")
	}
	f.comment(indent, comment, strings.TrimSpace(presenceNote(field)+" "+note))
	fmt.Fprintf(&f.out, "%s%s %s = %d", indent, spelling, names.take(field.Key), layout.Number)
	if options != nil {
		f.out.WriteString(" [" + strings.Join(options, ", ") + "]")
	}
	f.out.WriteString(";\n")
}

// presenceNote says what proto3 has no syntax for.
func presenceNote(field *schema.Field) string {
	switch {
	case field.Required:
		return "Required."
	case field.Default == nil:
		return ""
	case field.Proto().Value.Kind == schema.ProtoDuration:
		return fmt.Sprintf("If it is not set, it is read as %v.", time.Duration(field.Default.(int64)))
	}
	return "If it is not set, it is read as " + shape.Literal(field.Default) + "."
}

// typeOf spells the type of a field's values, with a note of what that leaves unsaid.
func (f *protoFile) typeOf(field *schema.Field) (spelling, note string) {
	v := field.Proto().Value
	switch {
	case v.Kind == schema.ProtoGroup:
		f.log.Errorf(f.FieldPosition(field.Declared()), "proto3 has no groups, so field %s cannot be described", field.Declared().ID())
	case v.Kind == schema.ProtoTimestamp:
		f.imports["google/protobuf/timestamp.proto"] = true
	case v.Kind == schema.ProtoDuration:
		f.imports["google/protobuf/duration.proto"] = true
	case isOwnMessage(v) || f.isEnum(v):
		if name := f.names[v.Node.Type]; strings.HasSuffix(name, "Entry") { // which a map of the same message could hide
			return "." + f.pkg + "." + name, ""
		}
		return f.names[v.Node.Type], ""
	case v.Kind.HasFields():
		return f.importedType(field)
	case v.Kind == schema.ProtoBytes && v.Node.Kind == reflect.Array && !v.ByMethod:
		note = fmt.Sprintf("It has %d bytes.", v.Node.Len)
	case !v.ByMethod:
		note = valuesNote(f.Program.Type(v.Node.Type))
	}
	return v.Kind.String(), note
}

func valuesNote(t about.Type) string {
	var values []string
	for _, c := range t.Constants {
		value := shape.Literal(c.Value)
		if _, isText := c.Value.(string); !isText {
			value += " (" + c.Name + ")"
		}
		values = append(values, value)
	}
	switch {
	case values == nil:
		return ""
	case t.Closed:
		return "It is one of " + strings.Join(values, ", ") + "."
	}
	return "The known values are " + strings.Join(values, ", ") + "."
}

// fieldNames are those that a message has used, without case and underscores, since protoc refuses two that are alike in JSON.
type fieldNames map[string]bool

func (taken fieldNames) take(wish string) string {
	base := fieldName(wish)
	name := base
	for n := 2; taken[strings.ReplaceAll(name, "_", "")]; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	taken[strings.ReplaceAll(name, "_", "")] = true
	return name
}

// fieldName turns any text into an identifier in snake case.
func fieldName(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.ToLower(about.Identifier(schema.Snake.Apply(strings.Join(words, "_"))))
}
