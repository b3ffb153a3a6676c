// Regenerate writes the benchmark's messages below the current folder, with the methods of both protoc-gen-go and vtprotobuf.
// Those must share a package, so the published Go types of OTLP and of descriptors cannot serve.
package main

import (
	"context"
	_ "embed"
	"log"
	"strings"

	"github.com/bufbuild/protocompile"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	resource "go.opentelemetry.io/proto/otlp/resource/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/pluginpb"

	"github.com/kiln/kiln/internal/test/protoplugin"
)

const importPath = "github.com/kiln/kiln/bench/protobuf/messages"

//go:embed rpc.proto
var rpcSource string

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	sources := &protocompile.SourceResolver{Accessor: protocompile.SourceAccessorFromMap(map[string]string{"rpc.proto": rpcSource})}
	rpc, err := (&protocompile.Compiler{Resolver: sources}).Compile(context.Background(), "rpc.proto")
	if err != nil {
		return err
	}
	request := &pluginpb.CodeGeneratorRequest{ProtoFile: []*descriptorpb.FileDescriptorProto{
		protodesc.ToFileDescriptorProto(common.File_opentelemetry_proto_common_v1_common_proto),
		protodesc.ToFileDescriptorProto(resource.File_opentelemetry_proto_resource_v1_resource_proto),
		protodesc.ToFileDescriptorProto(trace.File_opentelemetry_proto_trace_v1_trace_proto),
		protodesc.ToFileDescriptorProto(rpc[0]),
		renamedDescriptors(),
	}}
	for _, file := range request.ProtoFile {
		file.Options = &descriptorpb.FileOptions{GoPackage: new(importPath)}
		request.FileToGenerate = append(request.FileToGenerate, file.GetName())
	}
	if err := protoplugin.Run("protoc-gen-go", "module="+importPath, request); err != nil {
		return err
	}
	return protoplugin.Run("protoc-gen-go-vtproto", "features=marshal+unmarshal+size,module="+importPath, request)
}

// renamedDescriptors returns descriptor.proto in another package, since every program has registered the original.
func renamedDescriptors() *descriptorpb.FileDescriptorProto {
	file := protodesc.ToFileDescriptorProto(descriptorpb.File_google_protobuf_descriptor_proto)
	file.Name, file.Package = new("descriptor.proto"), new("described")
	var rename func([]*descriptorpb.DescriptorProto)
	rename = func(messages []*descriptorpb.DescriptorProto) {
		for _, m := range messages {
			rename(m.NestedType)
			for _, f := range m.Field {
				if f.TypeName != nil {
					f.TypeName = new(strings.Replace(f.GetTypeName(), ".google.protobuf.", ".described.", 1))
				}
			}
		}
	}
	rename(file.MessageType)
	return file
}
