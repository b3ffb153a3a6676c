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

func TestPythonExchangesMessagesByTheExportedProto(t *testing.T) {
	python, canonical := shareddata.Python(t), protobuf.Options{Canonical: true}
	inProto3 := slices.DeleteFunc(slices.Clone(numbered.Types), func(t reflect.Type) bool { return t == reflect.TypeFor[numbered.Spelt]() }) // which has a group
	for _, s := range []suite{{types: contract.Types[:2], dynamic: contract.Dynamic}, {types: inProto3, dynamic: numbered.Dynamic}} {
		var types []reflect.Type
		var sent [][]byte
		var messages bytes.Buffer
		for _, typ := range s.types {
			for seed := range uint64(40) {
				data, err := canonical.Marshal(s.value(typ, seed))
				if err == nil && protobuf.Unmarshal(data, reflect.New(typ).Interface()) == nil { // which a random URL may not be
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
			value := reflect.New(typ).Interface()
			if err := protobuf.Unmarshal(data, value); err != nil {
				t.Fatalf("%v: %v", typ, err)
			}
			if again, err := canonical.Marshal(value); err != nil || !bytes.Equal(again, sent[i]) {
				t.Fatalf("%v: sent %x, and got %x back (%v)", typ, sent[i], again, err)
			}
		}
	}
}
