package web

import (
	"context"

	"google.golang.org/grpc"

	"github.com/kiln/kiln/msgpack"
)

// grpcCodec has Marshal and Unmarshal from its options.
type grpcCodec struct{ msgpack.Options }

func (grpcCodec) Name() string { return "msgpack" }

var codec = grpcCodec{msgpack.Options{Limits: limits}}

// NewGRPC returns a server whose messages are plain Go structs. The codec is this server's
// alone: one that is registered could be chosen by any client, for every service of the program.
func NewGRPC(options ...grpc.ServerOption) *grpc.Server {
	server := grpc.NewServer(append(options, grpc.ForceServerCodec(codec))...)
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
	if err := conn.Invoke(ctx, acceptMethod, order, reply, grpc.ForceCodec(codec)); err != nil {
		return nil, err
	}
	return reply, nil
}
