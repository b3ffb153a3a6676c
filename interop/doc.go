// Package interop tests Kiln's binary formats against other implementations:
// go-codec, fxamacker/cbor, vmihailenco/msgpack, msgp, and Python's msgpack and cbor2.
// Its folder values does the same with the value types of widely used libraries,
// and its folder storage tests Opt and json.Column under SQL, BSON and YAML libraries.
//
// The tests against Python run the interpreter that KILN_PYTHON names:
//
//	python3 -m venv /tmp/venv && /tmp/venv/bin/pip install -r python/requirements.txt
//	KILN_PYTHON=/tmp/venv/bin/python go test ./...
package interop
