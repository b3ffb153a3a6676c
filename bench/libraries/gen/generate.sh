#!/usr/bin/env bash
# Rewrites the other libraries' generated code. It needs protoc, flatc and thrift on the PATH.
set -euo pipefail
cd "$(dirname "$0")"

GOBIN=$(mktemp -d)
trap 'rm -rf "$GOBIN"' EXIT
export GOBIN PATH=$GOBIN:$PATH

# install MODULE FOLDER builds a generator of the version that the benchmark links.
install() { go install "$1$2@$(go list -m -f '{{.Version}}' "$1")"; }
install google.golang.org/protobuf /cmd/protoc-gen-go
install github.com/planetscale/vtprotobuf /cmd/protoc-gen-go-vtproto
install github.com/gogo/protobuf /protoc-gen-gogofaster
install github.com/deneonet/benc /cmd/bencgen
install github.com/ethereum/go-ethereum /rlp/rlpgen
install github.com/pquerna/ffjson ""

options="paths=source_relative,Mcolorgroup.proto=$(go list -m)/libraries/gen/proto"
protoc --go_out="$options:proto" --go-vtproto_out="$options,features=marshal+unmarshal+size:proto" colorgroup.proto
protoc --gogofaster_out=import_path=gogo:gogo colorgroup.proto
flatc --go --gen-object-api colorgroup.fbs
thrift --gen go -out . colorgroup.thrift
bencgen --in colorgroup.benc --lang go --out benc --file ...
rlpgen -dir rlp -type ColorGroup -out rlp/colorgroup_rlp.go
ffjson -force-regenerate ffjson/colorgroup.go
gofmt -w .
