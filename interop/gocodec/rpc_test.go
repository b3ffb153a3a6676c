package gocodec

import (
	"errors"
	"io"
	"net"
	"net/rpc"
	"testing"

	kiln "github.com/kiln/kiln/compat/codec"
	"github.com/kiln/kiln/interop/gocodec/shape"
	ugorji "github.com/ugorji/go/codec"
)

type Geometry struct{}

func (Geometry) Flip(p shape.Point, flipped *shape.Point) error {
	*flipped = shape.Point{X: p.Y, Y: p.X}
	return nil
}

func (Geometry) Halve(n int, half *int) error {
	*half = n / 2
	if n%2 != 0 {
		return errors.New("odd")
	}
	return nil
}

type protocol struct {
	server func(io.ReadWriteCloser) rpc.ServerCodec
	client func(io.ReadWriteCloser) rpc.ClientCodec
}

func protocolOf[H any](r interface {
	ServerCodec(io.ReadWriteCloser, H) rpc.ServerCodec
	ClientCodec(io.ReadWriteCloser, H) rpc.ClientCodec
}, l library) protocol {
	return protocol{
		func(c io.ReadWriteCloser) rpc.ServerCodec { return r.ServerCodec(c, l.handle.(H)) },
		func(c io.ReadWriteCloser) rpc.ClientCodec { return r.ClientCodec(c, l.handle.(H)) },
	}
}

func TestRPC(t *testing.T) {
	eachTrial(t, []setting{{}, {"WriteExt": true}, {"AsSymbols": 1}, {"StructToArray": true}, {"ReaderBufferSize": 64}}, func(t trial) {
		theirs, ours := protocolOf[ugorji.Handle](ugorji.GoRpc, t.theirs), protocolOf[kiln.Handle](kiln.GoRpc, t.ours)
		t.call(theirs, ours, 8)
		t.call(ours, theirs, 8)
		if t.format == "msgpack" {
			theirs, ours = protocolOf[ugorji.Handle](ugorji.MsgpackSpecRpc, t.theirs), protocolOf[kiln.Handle](kiln.MsgpackSpecRpc, t.ours)
			t.call(theirs, ours, kiln.MsgpackSpecRpcMultiArgs{8}) // its server loses the first of several
			t.call(ours, theirs, ugorji.MsgpackSpecRpcMultiArgs{8})
		}
	})
}

// call makes some calls over a pipe. eight is that number as the client is to send it.
func (t trial) call(serving, calling protocol, eight any) {
	server := rpc.NewServer()
	if err := server.Register(Geometry{}); err != nil {
		t.Fatal(err)
	}
	serverEnd, clientEnd := net.Pipe()
	go server.ServeCodec(serving.server(serverEnd))
	client := rpc.NewClientWithCodec(calling.client(clientEnd))
	defer client.Close()

	var half int
	if err := client.Call("Geometry.Halve", 7, &half); err != rpc.ServerError("odd") {
		t.Errorf("a method's error came as %v", err)
	}
	if err := client.Call("Geometry.Unknown", shape.Lists{}, &half); !errors.As(err, new(rpc.ServerError)) {
		t.Errorf("an unknown method gave %v", err)
	}
	if err := client.Call("Geometry.Halve", eight, &half); err != nil || half != 4 {
		t.Errorf("half of 8 is %d, %v", half, err)
	}
	var p shape.Point
	if err := client.Call("Geometry.Flip", shape.Point{X: 1, Y: 2}, &p); err != nil || p != (shape.Point{X: 2, Y: 1}) {
		t.Errorf("the flipped point is %v, %v", p, err)
	}
}
