package schemas_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture/contract"
	"github.com/kiln/kiln/internal/test/fixture/numbered"
	"github.com/kiln/kiln/internal/test/shareddata"
	"github.com/kiln/kiln/protobuf"
)

// relay has Python read each message, drop all that the .proto file does not describe, and write the rest.
const relay = `
import sys
import export_pb2

for line in open("messages.txt"):
    name, _, data = line.partition(" ")
    message = getattr(export_pb2, name).FromString(bytes.fromhex(data))
    message.DiscardUnknownFields()
    print(message.SerializeToString().hex())
`

var canonical = protobuf.Options{Canonical: true}

// rewrite reads a message of some type, and writes it again.
func rewrite(typ reflect.Type, data []byte) ([]byte, error) {
	value := reflect.New(typ).Interface()
	if err := protobuf.Unmarshal(data, value); err != nil {
		return nil, err
	}
	return canonical.Marshal(value)
}

func TestPythonExchangesMessagesByTheExportedProto(t *testing.T) {
	python := shareddata.Python(t)
	inProto3 := slices.DeleteFunc(slices.Clone(numbered.Types), func(t reflect.Type) bool { return t == reflect.TypeFor[numbered.Spelt]() }) // which has a group
	for _, s := range []suite{{types: contract.Types[:2], dynamic: contract.Dynamic}, {types: inProto3, dynamic: numbered.Dynamic}} {
		var types []reflect.Type
		var sent [][]byte
		var messages bytes.Buffer
		for _, typ := range s.types {
			for seed := range uint64(40) {
				data, err := canonical.Marshal(s.value(typ, seed))
				// A random URL may not parse, or may come back with its scheme in lower case.
				if again, againErr := rewrite(typ, data); err == nil && againErr == nil && bytes.Equal(again, data) {
					types, sent = append(types, typ), append(sent, data)
					fmt.Fprintf(&messages, "%s %x\n", definitionOf(typ), data)
				}
			}
		}
		dir := t.TempDir()
		writeFile(t, dir, "export.proto", s.export(t, "-as", "proto"))
		writeFile(t, dir, "messages.txt", messages.Bytes())
		run(t, dir, python, "-m", "grpc_tools.protoc", "-I.", "--python_out=.", "export.proto")
		relayed := strings.Split(string(run(t, dir, python, "-c", relay)), "\n")
		if len(sent) < 10*len(s.types) || len(relayed) != len(sent)+1 {
			t.Fatalf("%d messages were sent, and %d lines came back", len(sent), len(relayed))
		}
		for i, typ := range types {
			data, _ := hex.DecodeString(relayed[i])
			if again, err := rewrite(typ, data); err != nil || !bytes.Equal(again, sent[i]) {
				t.Fatalf("%v: sent %x, and got %x back (%v)", typ, sent[i], again, err)
			}
		}
	}
}
