package main

import (
	"errors"

	c "github.com/kiln/kiln/bench/contestants"
	"github.com/kiln/kiln/bench/harness"
	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/xml"
)

var kilnXML = harness.Contestant{
	Entrant:   result.Entrant{Name: "kiln-xml", Label: "Kiln XML", Format: standardXML.Format, About: "generated code", Kiln: true},
	Marshal:   xml.Marshal,
	Reuse:     harness.Appending(xml.Append),
	Unmarshal: xml.Unmarshal,
	Ready: func(workload.Workload) error {
		if !xml.For[group](xml.Options{}).Generated() {
			return errors.New("its generated code is missing or stale: run go generate ./libraries")
		}
		return nil
	},
}

func kilnJSONCodec() harness.Contestant {
	codec := json.For[group](json.Options{})
	return throughCodec(c.KilnJSON,
		func(v any) ([]byte, error) { return codec.Marshal(v.(*group)) },
		func(dst []byte, v any) ([]byte, error) { return codec.Append(dst, v.(*group)) },
		func(data []byte, v any) error { return codec.Unmarshal(data, v.(*group)) })
}

func kilnMsgpackCodec() harness.Contestant {
	codec := msgpack.For[group](msgpack.Options{})
	return throughCodec(c.KilnMsgpack,
		func(v any) ([]byte, error) { return codec.Marshal(v.(*group)) },
		func(dst []byte, v any) ([]byte, error) { return codec.Append(dst, v.(*group)) },
		func(data []byte, v any) error { return codec.Unmarshal(data, v.(*group)) })
}

func throughCodec(k harness.Contestant, marshal func(any) ([]byte, error), appendTo func([]byte, any) ([]byte, error), unmarshal func([]byte, any) error) harness.Contestant {
	k.Name, k.Label, k.About = k.Name+"-for", k.Label+", For", "generated code, through a Codec made once"
	k.Marshal, k.Reuse, k.Unmarshal = marshal, harness.Appending(appendTo), unmarshal
	return k
}
