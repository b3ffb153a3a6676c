package web

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"

	"github.com/kiln/kiln/msgpack"
)

// A server picks the codec that a call's content type names: application/grpc+msgpack.
func init() { encoding.RegisterCodec(grpcCodec{}) }

// grpcCodec has Marshal and Unmarshal from its options.
type grpcCodec struct{ msgpack.Options }

func (grpcCodec) Name() string { return "msgpack" }

// NewGRPC returns a server whose messages are plain Go structs.
func NewGRPC(options ...grpc.ServerOption) *grpc.Server {
	server := grpc.NewServer(options...)
	server.RegisterService(&grpc.ServiceDesc{
		ServiceName: "shop.Orders",
		Methods:     []grpc.MethodDesc{{MethodName: "Accept", Handler: handleAccept}},
	}, nil)
	return server
}

const acceptMethod = "/shop.Orders/Accept"

// handleAccept does what protoc would generate.
func handleAccept(server any, ctx context.Context, decode func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) {
	var order Order
	if err := decode(&order); err != nil {
		return nil, err
	}
	if intercept == nil {
		return accept(ctx, &order)
	}
	return intercept(ctx, &order, &grpc.UnaryServerInfo{Server: server, FullMethod: acceptMethod}, accept)
}

func accept(_ context.Context, request any) (any, error) {
	return &Order{Item: request.(*Order).Item, Accepted: true}, nil
}

// Accept is the client's side of the call.
func Accept(ctx context.Context, conn *grpc.ClientConn, order *Order) (*Order, error) {
	reply := new(Order)
	if err := conn.Invoke(ctx, acceptMethod, order, reply, grpc.CallContentSubtype(grpcCodec{}.Name())); err != nil {
		return nil, err
	}
	return reply, nil
}
