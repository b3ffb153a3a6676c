// Regenerate writes protobuf-go's test messages below the current folder.
package main

import (
	"context"
	"log"
	"os/exec"
	"path"
	"strings"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/pluginpb"

	"github.com/kiln/kiln/internal/test/protoplugin"
)

const (
	source     = "internal/testprotos/"
	importPath = "github.com/kiln/kiln/interop/protobuf/testprotos"
)

// Each of these brings along what it imports.
var files = []string{
	source + "test/test.proto",
	source + "test3/test.proto",
	source + "testeditions/test.proto",
	source + "editionsfuzztest/test3editions.proto", // which has implicit presence
	source + "order/order.proto",                    // which has both fields and extensions
	source + "test3/test3_opaque/test.opaque.proto",
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	folder, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "google.golang.org/protobuf").Output()
	if err != nil {
		return err
	}
	resolver := protocompile.WithStandardImports(&protocompile.SourceResolver{ImportPaths: []string{strings.TrimSpace(string(folder))}})
	compiled, err := (&protocompile.Compiler{Resolver: resolver}).Compile(context.Background(), files...)
	if err != nil {
		return err
	}
	request, parameter, added := new(pluginpb.CodeGeneratorRequest), "module="+importPath, map[string]bool{}
	var add func(protoreflect.FileDescriptor)
	add = func(file protoreflect.FileDescriptor) {
		if added[file.Path()] {
			return
		}
		added[file.Path()] = true
		for n := range file.Imports().Len() {
			add(file.Imports().Get(n))
		}
		request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(file))
		if name, isOwn := strings.CutPrefix(file.Path(), source); isOwn {
			request.FileToGenerate = append(request.FileToGenerate, file.Path())
			parameter += ",M" + file.Path() + "=" + path.Join(importPath, path.Dir(name))
		}
		if strings.HasSuffix(file.Path(), ".opaque.proto") {
			parameter += ",apilevelM" + file.Path() + "=API_OPAQUE"
		}
	}
	for _, file := range compiled {
		add(file)
	}
	return protoplugin.Run("protoc-gen-go", parameter, request)
}
