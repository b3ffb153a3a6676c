package main

import (
	"slices"

	"google.golang.org/protobuf/proto"

	c "github.com/kiln/kiln/bench/contestants"
	"github.com/kiln/kiln/bench/harness"
	"github.com/kiln/kiln/bench/libraries/gen/gogo"
	protogen "github.com/kiln/kiln/bench/libraries/gen/proto"
)

const protobufFormat = "Protocol Buffers"

var protobufType = harness.Own(
	func(g *group) *protogen.ColorGroup {
		return &protogen.ColorGroup{Id: int64(g.ID), Name: g.Name, Colors: g.Colors}
	},
	func(g *protogen.ColorGroup) *group { return &group{ID: int(g.Id), Name: g.Name, Colors: g.Colors} })

var protobufGo = harness.Contestant{
	Entrant: c.Peer("protobuf", "protobuf", protobufFormat, "google.golang.org/protobuf", "generated types"),
	Own:     protobufType,
	Marshal: func(v any) ([]byte, error) { return proto.Marshal(v.(*protogen.ColorGroup)) },
	Reuse: func(dst []byte, v any) ([]byte, error) {
		return proto.MarshalOptions{}.MarshalAppend(dst, v.(*protogen.ColorGroup))
	},
	Unmarshal: func(data []byte, v any) error { return proto.Unmarshal(data, v.(*protogen.ColorGroup)) },
}

var protobufVT = harness.Contestant{
	Entrant: c.Peer("vtprotobuf", "vtprotobuf", protobufFormat, "github.com/planetscale/vtprotobuf", "generated code"),
	Own:     protobufType,
	Marshal: func(v any) ([]byte, error) { return v.(*protogen.ColorGroup).MarshalVT() },
	Reuse: func(dst []byte, v any) ([]byte, error) {
		g := v.(*protogen.ColorGroup)
		dst = sized(dst, g.SizeVT())
		_, err := g.MarshalToSizedBufferVT(dst)
		return dst, err
	},
	Unmarshal: func(data []byte, v any) error { return v.(*protogen.ColorGroup).UnmarshalVT(data) },
}

var protobufGogo = harness.Contestant{
	Entrant: c.Peer("gogo", "gogo/protobuf", protobufFormat, "github.com/gogo/protobuf", "generated code, by gogofaster"),
	Own: harness.Own(
		func(g *group) *gogo.ColorGroup {
			return &gogo.ColorGroup{Id: int64(g.ID), Name: g.Name, Colors: g.Colors}
		},
		func(g *gogo.ColorGroup) *group { return &group{ID: int(g.Id), Name: g.Name, Colors: g.Colors} }),
	Marshal: func(v any) ([]byte, error) { return v.(*gogo.ColorGroup).Marshal() },
	Reuse: func(dst []byte, v any) ([]byte, error) {
		g := v.(*gogo.ColorGroup)
		dst = sized(dst, g.Size())
		_, err := g.MarshalToSizedBuffer(dst)
		return dst, err
	},
	Unmarshal: func(data []byte, v any) error { return v.(*gogo.ColorGroup).Unmarshal(data) },
}

// sized returns an empty buffer at a length, for a library that fills rather than appends.
func sized(empty []byte, size int) []byte { return slices.Grow(empty, size)[:size] }
