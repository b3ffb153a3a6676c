package main

import (
	"encoding/binary"
	"io"
	"iter"
	"runtime"

	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

type codec interface {
	Marshal(*order) ([]byte, error)
	Unmarshal([]byte, *order) error
	Values(io.Reader) iter.Seq2[order, error]
	Elements(io.Reader, ...string) iter.Seq2[order, error]
}

// A format is a codec, and what is needed to put its records together.
type format struct {
	name  string
	codec codec
	// parallel is the codec with workers, if the format has them.
	parallel codec
	// arrayLead starts a binary array whose length follows in 32 bits. It is 0 for JSON.
	arrayLead byte
}

var formats = []format{
	{name: "json", codec: json.For[order](json.Options{}), parallel: json.For[order](json.Options{Workers: runtime.GOMAXPROCS(0)})},
	{name: "msgpack", codec: msgpack.For[order](msgpack.Options{}), arrayLead: 0xdd},
	{name: "cbor", codec: cbor.For[order](cbor.Options{}), arrayLead: 0x9a},
	{name: "binc", codec: binc.For[order](binc.Options{}), arrayLead: 0x62},
	{name: "simple", codec: simple.For[order](simple.Options{}), arrayLead: 0xeb},
}

// A framing is what stands before, between and after records.
type framing struct{ start, separator, end []byte }

func (f format) sequence() framing {
	if f.arrayLead == 0 {
		return framing{separator: []byte("\n"), end: []byte("\n")}
	}
	return framing{}
}

func (f format) array(count int) framing {
	if f.arrayLead == 0 {
		return framing{[]byte("["), []byte(","), []byte("]")}
	}
	return framing{start: binary.BigEndian.AppendUint32([]byte{f.arrayLead}, uint32(count))}
}
