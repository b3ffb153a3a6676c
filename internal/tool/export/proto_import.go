package export

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// This file finds the .proto file of a generated message, from the descriptor that protoc-gen-go leaves in its output.

// importedType is typeOf for a generated message. Without its file, bytes are the one description that is surely true.
func (f *protoFile) importedType(field *schema.Field) (spelling, note string) {
	t := field.Proto().Value.Node.Type
	if file := f.FileOf(typeinfo.Go(t).(*types.Named).Obj()); file != nil {
		descriptor := new(descriptorpb.FileDescriptorProto)
		if proto.Unmarshal(rawDescriptor(file.Syntax), descriptor) == nil {
			if name := findMessage(descriptor.GetMessageType(), "", t.Name()); name != "" {
				f.imports[descriptor.GetName()] = true
				return strings.TrimPrefix(descriptor.GetPackage()+name, "."), ""
			}
		}
	}
	position := f.TypePosition(t)
	if field.Path != nil {
		position = f.FieldPosition(field.Declared())
	}
	f.log.Warnf(position, "%v is described as bytes, since its generated code does not name its .proto file", t)
	return "bytes", "It holds a message of the Go type " + t.String() + "."
}

// rawDescriptor joins the literals of the declaration file_..._rawDesc, which are strings or, in older output, bytes.
func rawDescriptor(file *ast.File) (raw []byte) {
	for spec := range source.Nodes[*ast.ValueSpec](file) {
		if !strings.HasSuffix(spec.Names[0].Name, "_rawDesc") {
			continue
		}
		for literal := range source.Nodes[*ast.BasicLit](spec) {
			// What does not parse leaves a descriptor that does not either.
			if literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value)
				raw = append(raw, text...)
			} else {
				value, _ := strconv.ParseUint(literal.Value, 0, 8)
				raw = append(raw, byte(value))
			}
		}
	}
	return raw
}

// findMessage returns the name, from a dot on, of the message that has some Go name, or "". Go names differ by case and underscores.
func findMessage(messages []*descriptorpb.DescriptorProto, scope, goName string) string {
	bare := strings.NewReplacer(".", "", "_", "").Replace
	for _, m := range messages {
		name := scope + "." + m.GetName()
		if strings.EqualFold(bare(name), bare(goName)) && strings.Count(name, ".") <= 1+strings.Count(goName, "_") {
			return name
		}
		if nested := findMessage(m.GetNestedType(), name, goName); nested != "" {
			return nested
		}
	}
	return ""
}
