package main

// The tool does not call the runtime. It imports it so that go get -tool and
// go mod vendor bring in all that generated code and its callers need, even
// into a module that imports nothing of Kiln yet.
import (
	_ "github.com/kiln/kiln"
	_ "github.com/kiln/kiln/binc"
	_ "github.com/kiln/kiln/cbor"
	_ "github.com/kiln/kiln/compat/codec"
	_ "github.com/kiln/kiln/compat/easyjson"
	_ "github.com/kiln/kiln/compat/easyjson/opt"
	_ "github.com/kiln/kiln/compat/easyjson/rt"
	_ "github.com/kiln/kiln/compat/rt"
	_ "github.com/kiln/kiln/csv"
	_ "github.com/kiln/kiln/fixed"
	_ "github.com/kiln/kiln/json"
	_ "github.com/kiln/kiln/json/method"
	_ "github.com/kiln/kiln/json/v2"
	_ "github.com/kiln/kiln/msgpack"
	_ "github.com/kiln/kiln/protobuf"
	_ "github.com/kiln/kiln/rt"
	_ "github.com/kiln/kiln/rt/csv"
	_ "github.com/kiln/kiln/rt/fixed"
	_ "github.com/kiln/kiln/rt/json"
	_ "github.com/kiln/kiln/rt/pack"
	_ "github.com/kiln/kiln/rt/protobuf"
	_ "github.com/kiln/kiln/rt/xml"
	_ "github.com/kiln/kiln/simple"
	_ "github.com/kiln/kiln/xml"
)
