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
	Reuse:     xml.Append,
	Unmarshal: xml.Unmarshal,
	Ready:     needs(xml.For[group](xml.Options{}).Generated),
}

// needs keeps the engine from being timed in place of this package's generated code.
func needs(generated func() bool) func(workload.Workload) error {
	return func(workload.Workload) error {
		if !generated() {
			return errors.New("its generated code is missing or stale: run go generate ./libraries")
		}
		return nil
	}
}

// The functions below call a Codec as those of other typed libraries call theirs: directly,
// after one type assertion. A generic helper would add a look-up to each call.

func kilnJSONCodec() harness.Contestant {
	k, codec := throughCodec(c.KilnJSON), json.For[group](json.Options{})
	k.Marshal = func(v any) ([]byte, error) { return codec.Marshal(v.(*group)) }
	k.Reuse = func(dst []byte, v any) ([]byte, error) { return codec.Append(dst, v.(*group)) }
	k.Unmarshal = func(data []byte, v any) error { return codec.Unmarshal(data, v.(*group)) }
	return k
}

func kilnMsgpackCodec() harness.Contestant {
	k, codec := throughCodec(c.KilnMsgpack), msgpack.For[group](msgpack.Options{})
	k.Marshal = func(v any) ([]byte, error) { return codec.Marshal(v.(*group)) }
	k.Reuse = func(dst []byte, v any) ([]byte, error) { return codec.Append(dst, v.(*group)) }
	k.Unmarshal = func(data []byte, v any) error { return codec.Unmarshal(data, v.(*group)) }
	return k
}

func kilnMsgpackArray() harness.Contestant {
	k, codec := throughCodec(c.KilnMsgpack), msgpack.For[arrayGroup](msgpack.Options{})
	k.Name, k.Label, k.About = "kiln-msgpack-array", k.Label+", toarray", k.About+", for a type tagged toarray, which writes no field names"
	k.Own = harness.Own(
		func(g *group) *arrayGroup { return &arrayGroup{ID: g.ID, Name: g.Name, Colors: g.Colors} },
		func(g *arrayGroup) *group { return &group{ID: g.ID, Name: g.Name, Colors: g.Colors} })
	k.Ready = needs(codec.Generated)
	k.Marshal = func(v any) ([]byte, error) { return codec.Marshal(v.(*arrayGroup)) }
	k.Reuse = func(dst []byte, v any) ([]byte, error) { return codec.Append(dst, v.(*arrayGroup)) }
	k.Unmarshal = func(data []byte, v any) error { return codec.Unmarshal(data, v.(*arrayGroup)) }
	return k
}

func throughCodec(k harness.Contestant) harness.Contestant {
	k.Name, k.Label, k.About = k.Name+"-for", k.Label+", For", "generated code, through a Codec made once"
	return k
}
