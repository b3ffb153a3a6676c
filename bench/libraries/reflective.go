package main

import (
	"bytes"
	"encoding/gob"
	"encoding/xml"
	"errors"
	"io"

	"github.com/Sereal/Sereal/Go/sereal"
	hprose "github.com/hprose/hprose-golang/io"
	shamaton "github.com/shamaton/msgpack/v3"
	vmihailenco "github.com/vmihailenco/msgpack/v5"
	"go.mongodb.org/mongo-driver/v2/bson"

	c "github.com/kiln/kiln/bench/contestants"
	"github.com/kiln/kiln/bench/harness"
)

// The formats here describe themselves, and their libraries work by reflection.

var shamatonMsgpack = harness.Contestant{
	Entrant: c.Peer("shamaton", "shamaton/msgpack", c.MessagePack, "github.com/shamaton/msgpack/v3", "reflection"),
	Marshal: shamaton.Marshal,
	Reuse: harness.Writing(func(w io.Writer) func(any) error {
		return func(v any) error { return shamaton.MarshalWrite(w, v) }
	}),
	Unmarshal: shamaton.Unmarshal,
}

var vmihailencoMsgpack = harness.Contestant{
	Entrant:   c.Peer("vmihailenco", "vmihailenco/msgpack", c.MessagePack, "github.com/vmihailenco/msgpack/v5", "reflection"),
	Marshal:   vmihailenco.Marshal,
	Reuse:     c.Keeping(vmihailenco.NewEncoder),
	Unmarshal: vmihailenco.Unmarshal,
}

var standardXML = harness.Contestant{
	Entrant:   c.Peer("xml", "encoding/xml", "XML", "", "reflection"),
	Marshal:   xml.Marshal,
	Reuse:     c.Keeping(xml.NewEncoder),
	Unmarshal: xml.Unmarshal,
}

var gobAlone = harness.Contestant{
	Entrant: c.Peer("gob", "encoding/gob, one message", "gob", "", "a new encoder or decoder, and the type's description, for each value"),
	Marshal: func(v any) ([]byte, error) {
		var out bytes.Buffer
		err := gob.NewEncoder(&out).Encode(v)
		return out.Bytes(), err
	},
	Unmarshal: func(data []byte, v any) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(v) },
}

func gobStream() harness.Contestant {
	var in bytes.Reader
	encode, decoder := c.Keeping(gob.NewEncoder), gob.NewDecoder(&in)
	decode := func(data []byte, v any) error {
		in.Reset(data)
		return decoder.Decode(v)
	}
	description, err := encode(nil, new(group))
	if err := errors.Join(err, decode(description, new(group))); err != nil {
		panic(err)
	}
	return harness.Contestant{
		Entrant:   c.Peer("gob-stream", "encoding/gob, in a stream", "gob", "", "the type's description was sent before"),
		Reuse:     encode,
		Unmarshal: decode,
	}
}

var bsonDriver = harness.Contestant{
	Entrant:   c.Peer("bson", "mongo-driver", "BSON", "go.mongodb.org/mongo-driver/v2", "reflection"),
	Marshal:   bson.Marshal,
	Reuse:     c.Keeping(func(w io.Writer) *bson.Encoder { return bson.NewEncoder(bson.NewDocumentWriter(w)) }),
	Unmarshal: bson.Unmarshal,
}

// hproseWriter has no errors to return: the library panics instead.
func hproseWriter() harness.Contestant {
	writer := hprose.NewWriter(true)
	return harness.Contestant{
		Entrant: c.Peer("hprose", "hprose", "Hprose", "github.com/hprose/hprose-golang", "reflection"),
		Marshal: func(v any) ([]byte, error) { return hprose.Marshal(v), nil },
		Reuse: func(_ []byte, v any) ([]byte, error) {
			writer.Clear()
			writer.Reset()
			return writer.Serialize(v).Bytes(), nil
		},
		Unmarshal: func(data []byte, v any) error {
			hprose.Unmarshal(data, v)
			return nil
		},
	}
}

func serealV3() harness.Contestant {
	return harness.Contestant{
		Entrant:   c.Peer("sereal", "Sereal", "Sereal", "github.com/Sereal/Sereal/Go/sereal", "reflection, with a reused encoder and decoder; protocol 3"),
		Marshal:   sereal.NewEncoderV3().Marshal,
		Unmarshal: sereal.NewDecoder().Unmarshal,
	}
}
