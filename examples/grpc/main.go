// Grpc serves one Order as JSON over HTTP and as Protocol Buffers over gRPC, and calls itself both ways.
//
//	cd examples/grpc && go run .
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/status"

	"github.com/kiln/kiln/kilnhttp"
	"github.com/kiln/kiln/protobuf"
)

// This one line puts Kiln behind every gRPC call of the program.
func init() { encoding.RegisterCodec(protobuf.NewGRPCCodec(protobuf.Options{})) }

func placeOverHTTP(w http.ResponseWriter, r *http.Request) {
	var order Order
	if err := kilnhttp.Read(r, &order); err != nil {
		kilnhttp.WriteError(w, err)
		return
	}
	if err := place(&order); err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	if err := kilnhttp.Write(w, r, http.StatusCreated, &order); err != nil {
		log.Print(err)
	}
}

// orders is what protoc-gen-go-grpc would write for: service Orders { rpc Place(Order) returns (Order); }
var orders = grpc.ServiceDesc{
	ServiceName: "shop.Orders",
	Methods:     []grpc.MethodDesc{{MethodName: "Place", Handler: placeOverGRPC}},
}

func placeOverGRPC(server any, ctx context.Context, decode func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) {
	order := new(Order)
	if err := decode(order); err != nil {
		return nil, err
	}
	handle := func(context.Context, any) (any, error) {
		if err := place(order); err != nil {
			return nil, status.Error(codes.InvalidArgument, err.Error())
		}
		return order, nil
	}
	if intercept == nil {
		return handle(ctx, order)
	}
	return intercept(ctx, order, &grpc.UnaryServerInfo{Server: server, FullMethod: "/shop.Orders/Place"}, handle)
}

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer) error {
	web, webErr := net.Listen("tcp", "localhost:0")
	rpc, rpcErr := net.Listen("tcp", "localhost:0")
	if err := errors.Join(webErr, rpcErr); err != nil {
		return err
	}
	webServer, rpcServer := &http.Server{Handler: http.HandlerFunc(placeOverHTTP)}, grpc.NewServer()
	rpcServer.RegisterService(&orders, nil)
	go webServer.Serve(web)
	go rpcServer.Serve(rpc)
	defer webServer.Close()
	defer rpcServer.Stop()

	return errors.Join(callOverHTTP(out, web.Addr()), callOverGRPC(out, rpc.Addr()))
}

func callOverHTTP(out io.Writer, server net.Addr) error {
	response, err := http.Post("http://"+server.String(), "application/json", strings.NewReader(`{"id":1,"lines":[{"sku":"pot","quantity":2}]}`))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	fmt.Fprintf(out, "HTTP: %s\n", strings.TrimSpace(string(body)))
	return err
}

func callOverGRPC(out io.Writer, server net.Addr) error {
	conn, err := grpc.NewClient(server.String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer conn.Close()
	var placed Order
	if err := conn.Invoke(context.Background(), "/shop.Orders/Place", &Order{ID: 2, Lines: []Line{{"lid", 1}}}, &placed); err != nil {
		return err
	}
	fmt.Fprintf(out, "gRPC: %+v\n", placed)
	return nil
}
