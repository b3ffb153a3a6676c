package main

import (
	"context"
	"io"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/linkedin/goavro/v2"
	"github.com/mus-format/mus-go/ord"
	"github.com/mus-format/mus-go/varint"

	c "github.com/kiln/kiln/bench/contestants"
	"github.com/kiln/kiln/bench/harness"
	"github.com/kiln/kiln/bench/libraries/gen/benc"
	rlpgen "github.com/kiln/kiln/bench/libraries/gen/rlp"
	"github.com/kiln/kiln/bench/libraries/gen/thriftgen"
)

// The formats here write no field names, so both sides must know the schema.

func thriftCompact() harness.Contestant {
	ctx, out, in := context.Background(), thrift.NewTMemoryBuffer(), thrift.NewTMemoryBuffer()
	serializer := thrift.TSerializer{Transport: out, Protocol: thrift.NewTCompactProtocolConf(out, nil)}
	deserializer := thrift.TDeserializer{Transport: in, Protocol: thrift.NewTCompactProtocolConf(in, nil)}
	return harness.Contestant{
		Entrant: c.Peer("thrift", "Thrift", "Thrift", "github.com/apache/thrift", "generated code, compact protocol, with a reused serializer"),
		Own: harness.Own(
			func(g *group) *thriftgen.ColorGroup {
				return &thriftgen.ColorGroup{ID: int64(g.ID), Name: g.Name, Colors: g.Colors}
			},
			func(g *thriftgen.ColorGroup) *group { return &group{ID: int(g.ID), Name: g.Name, Colors: g.Colors} }),
		Marshal: func(v any) ([]byte, error) { return serializer.Write(ctx, v.(*thriftgen.ColorGroup)) },
		Reuse: func(_ []byte, v any) ([]byte, error) {
			out.Reset()
			err := v.(*thriftgen.ColorGroup).Write(ctx, serializer.Protocol)
			return out.Bytes(), err
		},
		Unmarshal: func(data []byte, v any) error { return deserializer.Read(ctx, v.(*thriftgen.ColorGroup), data) },
	}
}

const avroSchema = `{"type": "record", "name": "ColorGroup", "fields": [
	{"name": "id", "type": "long"},
	{"name": "name", "type": "string"},
	{"name": "colors", "type": {"type": "array", "items": "string"}}]}`

func avro() harness.Contestant {
	codec, err := goavro.NewCodec(avroSchema)
	if err != nil {
		panic(err)
	}
	appendTo := func(dst []byte, v any) ([]byte, error) { return codec.BinaryFromNative(dst, *v.(*any)) }
	return harness.Contestant{
		Entrant: c.Peer("goavro", "goavro", "Avro", "github.com/linkedin/goavro/v2", "from and into maps, which are all that it takes"),
		Own:     harness.Own(toAvro, fromAvro),
		Marshal: func(v any) ([]byte, error) { return appendTo(nil, v) },
		Reuse:   appendTo,
		Unmarshal: func(data []byte, v any) (err error) {
			*v.(*any), _, err = codec.NativeFromBinary(data)
			return err
		},
	}
}

func toAvro(g *group) *any {
	var colors []any
	for _, color := range g.Colors {
		colors = append(colors, color)
	}
	return new(any(map[string]any{"id": int64(g.ID), "name": g.Name, "colors": colors}))
}

func fromAvro(native *any) *group {
	record := (*native).(map[string]any)
	g := &group{ID: int(record["id"].(int64)), Name: record["name"].(string)}
	for _, color := range record["colors"].([]any) {
		g.Colors = append(g.Colors, color.(string))
	}
	return g
}

var rlpGenerated = harness.Contestant{
	Entrant: c.Peer("rlp", "go-ethereum/rlp", "RLP", "github.com/ethereum/go-ethereum", "generated encoder, reflection for decoding; the ID is unsigned"),
	Own: harness.Own(
		func(g *group) *rlpgen.ColorGroup {
			return &rlpgen.ColorGroup{ID: uint64(g.ID), Name: g.Name, Colors: g.Colors}
		},
		func(g *rlpgen.ColorGroup) *group { return &group{ID: int(g.ID), Name: g.Name, Colors: g.Colors} }),
	Marshal: rlp.EncodeToBytes,
	Reuse: harness.Writing(func(w io.Writer) func(any) error {
		return func(v any) error { return rlp.Encode(w, v) }
	}),
	Unmarshal: rlp.DecodeBytes,
}

var musStrings = ord.NewSliceSer(ord.String)

var musByHand = harness.Contestant{
	Entrant: c.Peer("mus", "mus-go", "MUS", "github.com/mus-format/mus-go", "hand-written from its primitives, with copied strings"),
	Marshal: func(v any) ([]byte, error) {
		g := v.(*group)
		return fillMUS(make([]byte, sizeMUS(g)), g), nil
	},
	Reuse: func(dst []byte, v any) ([]byte, error) {
		g := v.(*group)
		return fillMUS(sized(dst, sizeMUS(g)), g), nil
	},
	Unmarshal: func(data []byte, v any) (err error) {
		g := v.(*group)
		var idSize, nameSize int
		if g.ID, idSize, err = varint.Int.Unmarshal(data); err != nil {
			return err
		}
		if g.Name, nameSize, err = ord.String.Unmarshal(data[idSize:]); err != nil {
			return err
		}
		g.Colors, _, err = musStrings.Unmarshal(data[idSize+nameSize:])
		return err
	},
}

func sizeMUS(g *group) int {
	return varint.Int.Size(g.ID) + ord.String.Size(g.Name) + musStrings.Size(g.Colors)
}

func fillMUS(buf []byte, g *group) []byte {
	n := varint.Int.Marshal(g.ID, buf)
	n += ord.String.Marshal(g.Name, buf[n:])
	musStrings.Marshal(g.Colors, buf[n:])
	return buf
}

var bencGenerated = harness.Contestant{
	Entrant: c.Peer("benc", "benc", "Benc", "github.com/deneonet/benc", "generated code, with copied strings"),
	Own: harness.Own(
		func(g *group) *benc.ColorGroup { return &benc.ColorGroup{Id: g.ID, Name: g.Name, Colors: g.Colors} },
		func(g *benc.ColorGroup) *group { return &group{ID: g.Id, Name: g.Name, Colors: g.Colors} }),
	Marshal: func(v any) ([]byte, error) {
		g := v.(*benc.ColorGroup)
		buf := make([]byte, g.Size())
		g.Marshal(buf)
		return buf, nil
	},
	Reuse: func(dst []byte, v any) ([]byte, error) {
		g := v.(*benc.ColorGroup)
		dst = sized(dst, g.Size())
		g.Marshal(dst)
		return dst, nil
	},
	Unmarshal: func(data []byte, v any) error { return v.(*benc.ColorGroup).Unmarshal(data) },
}
