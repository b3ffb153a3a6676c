package codec

import (
	"bufio"
	"errors"
	"io"
	"net/rpc"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln/internal/core/call"
)

// An Rpc makes the codecs that package net/rpc needs for a connection.
type Rpc interface {
	ServerCodec(conn io.ReadWriteCloser, h Handle) rpc.ServerCodec
	ClientCodec(conn io.ReadWriteCloser, h Handle) rpc.ClientCodec
}

// GoRpc speaks net/rpc's own protocol, a header and then a body, in any format.
var GoRpc goRpc

type goRpc struct{}

func (goRpc) ServerCodec(conn io.ReadWriteCloser, h Handle) rpc.ServerCodec {
	return goRpcCodec{newConnection(conn, h)}
}

func (goRpc) ClientCodec(conn io.ReadWriteCloser, h Handle) rpc.ClientCodec {
	return goRpcCodec{newConnection(conn, h)}
}

type goRpcCodec struct{ *connection }

func (c goRpcCodec) WriteRequest(r *rpc.Request, body any) error   { return c.send(r, body) }
func (c goRpcCodec) WriteResponse(r *rpc.Response, body any) error { return c.answer(r, body) }
func (c goRpcCodec) ReadRequestHeader(r *rpc.Request) error        { return c.receive(r) }
func (c goRpcCodec) ReadResponseHeader(r *rpc.Response) error      { return c.receive(r) }
func (c goRpcCodec) ReadRequestBody(body any) error                { return c.receive(body) }
func (c goRpcCodec) ReadResponseBody(body any) error               { return c.receive(body) }

// A connection is what both protocols share. One goroutine at a time may send, and one receive.
type connection struct {
	conn    io.ReadWriteCloser
	handle  Handle
	decoder *Decoder
	encoder *Encoder
	message []byte

	closed atomic.Bool
	close  func() error
}

var errClosed = errors.New("codec: the RPC connection is closed")

func newConnection(conn io.ReadWriteCloser, h Handle) *connection {
	c := &connection{conn: conn, handle: h, close: sync.OnceValue(func() error { return conn.Close() })}
	var r io.Reader = conn
	if h != nil && !h.basic().RPCNoBuffer && h.basic().ReaderBufferSize <= 0 {
		r = bufio.NewReader(conn)
	}
	c.decoder, c.encoder = NewDecoder(r, h), NewEncoderBytes(&c.message, h)
	return c
}

// Close closes the connection, once.
func (c *connection) Close() error {
	c.closed.Store(true)
	return c.close()
}

// send writes the values of one message in one call, or nothing.
func (c *connection) send(values ...any) error {
	if c.closed.Load() {
		return errClosed
	}
	if err := c.compose(values); err != nil {
		return err
	}
	if err := call.Write(c.conn, c.message); err != nil {
		return err
	}
	if buffered, ok := c.conn.(interface{ Flush() error }); ok {
		return buffered.Flush()
	}
	return nil
}

func (c *connection) compose(values []any) error {
	e := c.encoder
	e.buffer = e.buffer[:0]
	for _, v := range values {
		if err := e.Encode(v); err != nil {
			e.ResetBytes(&c.message) // so that no later message relies on a symbol of this one
			return err
		}
		if e.HandleName() == "json" { // where only what follows a number can end it
			e.WriteStr(" ")
		}
	}
	return nil
}

// answer is send for a server. It hangs up if it fails, or the client would wait for ever.
func (c *connection) answer(values ...any) error {
	err := c.send(values...)
	if err != nil {
		c.Close()
	}
	return err
}

// receive reads a value into v, or skips it if v is nil. One that does not fit v fails only its own call.
func (c *connection) receive(v any) error {
	d := c.decoder
	switch before := d.consumed; {
	case c.closed.Load():
		return errClosed
	case d.err != nil:
		return d.err
	case v == nil:
		d.err = d.decodeThrough(nil)
		return d.err
	default:
		err := d.Decode(v)
		if d.consumed > before {
			d.err = nil
		}
		return err
	}
}
