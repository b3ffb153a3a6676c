package codec

import (
	"fmt"
	"io"
	"net/rpc"
)

// MsgpackSpecRpc speaks MessagePack-RPC, and needs a *MsgpackHandle.
var MsgpackSpecRpc msgpackSpecRpc

// MsgpackSpecRpcMultiArgs, as the argument of a call, is sent as several parameters.
type MsgpackSpecRpcMultiArgs []any

type msgpackSpecRpc struct{}

func (msgpackSpecRpc) ServerCodec(conn io.ReadWriteCloser, h Handle) rpc.ServerCodec {
	return &specCodec{connection: newConnection(conn, h)}
}

func (msgpackSpecRpc) ClientCodec(conn io.ReadWriteCloser, h Handle) rpc.ClientCodec {
	return &specCodec{connection: newConnection(conn, h)}
}

// A message is an array of its type, its id, the method or the error, and the parameters or the result.
const (
	requestType, responseType = 0, 1
	messageLength             = 4
)

type specCodec struct {
	*connection
	body Raw // of the message whose header was read last
}

func (c *specCodec) checkHandle() error {
	if h := c.handle; h != nil && h.Name() != "msgpack" {
		return fmt.Errorf("codec: MsgpackSpecRpc needs a MsgpackHandle, not one for %s", h.Name())
	}
	return nil
}

func (c *specCodec) WriteRequest(r *rpc.Request, body any) error {
	if err := c.checkHandle(); err != nil {
		return err
	}
	parameters, ok := body.(MsgpackSpecRpcMultiArgs)
	if !ok {
		parameters = []any{body}
	}
	return c.send([]any{requestType, uint32(r.Seq), r.ServiceMethod, []any(parameters)})
}

func (c *specCodec) WriteResponse(r *rpc.Response, body any) error {
	if r.Error != "" {
		return c.answer([]any{responseType, uint32(r.Seq), r.Error, nil})
	}
	return c.answer([]any{responseType, uint32(r.Seq), nil, body})
}

func (c *specCodec) ReadRequestHeader(r *rpc.Request) error {
	return c.readHeader(requestType, &r.Seq, &r.ServiceMethod)
}

func (c *specCodec) ReadResponseHeader(r *rpc.Response) error {
	return c.readHeader(responseType, &r.Seq, &r.Error)
}

func (c *specCodec) readHeader(want int, id *uint64, text *string) error {
	var parts []Raw
	if err := c.checkHandle(); err != nil {
		return err
	} else if err := c.receive(&parts); err != nil {
		return err
	}
	if len(parts) != messageLength {
		return fmt.Errorf("codec: a MessagePack-RPC message has %d elements, not %d", len(parts), messageLength)
	}
	var found int
	for n, into := range []any{&found, id, text} {
		if err := c.decodePart(parts[n], into); err != nil {
			return err
		}
	}
	if found != want {
		return fmt.Errorf("codec: a MessagePack-RPC message is of type %d, not %d", found, want)
	}
	c.body = parts[messageLength-1]
	return nil
}

// ReadRequestBody reads the one parameter that a method of net/rpc has.
func (c *specCodec) ReadRequestBody(body any) error {
	var parameters []Raw
	if err := c.decodePart(c.body, &parameters); err != nil || len(parameters) == 0 {
		return err
	}
	if len(parameters) > 1 && body != nil {
		return fmt.Errorf("codec: a MessagePack-RPC call has %d parameters, but a method of net/rpc takes one; send them as one array", len(parameters))
	}
	return c.decodePart(parameters[0], body)
}

func (c *specCodec) ReadResponseBody(body any) error { return c.decodePart(c.body, body) }

func (c *specCodec) decodePart(part Raw, into any) error {
	switch {
	case into == nil:
		return nil
	case part == nil: // as null is read
		part = c.decoder.config.null()
	}
	return NewDecoderBytes(part, c.handle).Decode(into)
}
