package codec_test

import (
	"errors"
	"net"
	"net/rpc"
	"sync"
	"testing"

	"github.com/kiln/kiln/compat/codec"
)

type Arithmetic struct{}

func (Arithmetic) Double(n int, result *int) error { *result = 2 * n; return nil }

// Root has an answer that cannot be written.
func (Arithmetic) Root(_ int, result *complex128) error { *result = 1i; return nil }

func dial(t *testing.T, protocol codec.Rpc, h codec.Handle) *rpc.Client {
	server := rpc.NewServer()
	if err := server.Register(Arithmetic{}); err != nil {
		t.Fatal(err)
	}
	serverEnd, clientEnd := net.Pipe()
	go server.ServeCodec(protocol.ServerCodec(serverEnd, h))
	client := rpc.NewClientWithCodec(protocol.ClientCodec(clientEnd, h))
	t.Cleanup(func() { client.Close() })
	return client
}

func exercise(t *testing.T, client *rpc.Client) {
	var result int
	if err := client.Call("Arithmetic.Double", []int{1}, &result); !errors.As(err, new(rpc.ServerError)) {
		t.Errorf("an argument of the wrong type gave %v", err)
	}
	wantError(t, client.Call("Arithmetic.Double", 1i, &result), "imaginary")
	var calls sync.WaitGroup
	for n := range 20 {
		calls.Go(func() {
			var result int
			if err := client.Call("Arithmetic.Double", n, &result); err != nil || result != 2*n {
				t.Errorf("twice %d is %d, %v", n, result, err)
			}
		})
	}
	calls.Wait()
	if err := client.Call("Arithmetic.Root", -1, new(complex128)); err == nil {
		t.Error("an answer that cannot be written gave no error")
	}
}

func TestGoRpc(t *testing.T) {
	for _, h := range append(handles(codec.BasicHandle{}), &codec.BincHandle{AsSymbols: 1}) {
		t.Run(h.Name(), func(t *testing.T) { exercise(t, dial(t, codec.GoRpc, h)) })
	}
	exercise(t, dial(t, codec.GoRpc, &codec.CborHandle{BasicHandle: codec.BasicHandle{RPCOptions: codec.RPCOptions{RPCNoBuffer: true}}}))
}

func TestMsgpackSpecRpc(t *testing.T) {
	client := dial(t, codec.MsgpackSpecRpc, oldSpec)
	var result int
	wantError(t, client.Call("Arithmetic.Double", codec.MsgpackSpecRpcMultiArgs{4, "more"}, &result), "2 parameters")
	exercise(t, client)
	wantError(t, codec.MsgpackSpecRpc.ServerCodec(nil, new(codec.CborHandle)).ReadRequestHeader(new(rpc.Request)), "needs a MsgpackHandle")
}
