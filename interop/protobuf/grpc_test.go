package protobuf

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/netip"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/shareddata"
	"github.com/kiln/kiln/interop/protobuf/testprotos/test"
	"github.com/kiln/kiln/protobuf"
)

// ZeroCopy must have no effect, or gRPC's reuse of its buffers would change messages that have been kept.
var codec = protobuf.NewGRPCCodec(protobuf.Options{ZeroCopy: true})

var follow = grpc.StreamDesc{StreamName: "Follow", ServerStreams: true, ClientStreams: true}

// serve starts the service shop.Orders on loopback. It answers with the messages that it was sent, and passes each to
// seen first. A stream is answered only once it has ended, so its messages outlive the buffers that they came in.
func serve(t *testing.T, like any, seen func(any), options ...grpc.ServerOption) (address string) {
	fresh := func() any { return reflect.New(reflect.TypeOf(like).Elem()).Interface() }
	place := func(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
		m := fresh()
		if err := decode(m); err != nil {
			return nil, err
		}
		seen(m)
		return m, nil
	}
	stream := follow
	stream.Handler = func(_ any, s grpc.ServerStream) (err error) {
		var all []any
		for err == nil {
			m := fresh()
			if err = s.RecvMsg(m); err == nil {
				all = append(all, m)
			}
		}
		if err != io.EOF {
			return err
		}
		for _, m := range all {
			seen(m)
			if err := s.SendMsg(m); err != nil {
				return err
			}
		}
		return nil
	}
	server := grpc.NewServer(options...)
	server.RegisterService(&grpc.ServiceDesc{
		ServiceName: "shop.Orders", Methods: []grpc.MethodDesc{{MethodName: "Place", Handler: place}}, Streams: []grpc.StreamDesc{stream},
	}, nil)
	grpc_health_v1.RegisterHealthServer(server, health.NewServer())
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go server.Serve(listener)
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

func dial(t *testing.T, address string, options ...grpc.CallOption) *grpc.ClientConn {
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultCallOptions(options...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

// exchange sends the first message by a unary call and then all by a stream, and returns the answers.
func exchange(t *testing.T, conn *grpc.ClientConn, sent []proto.Message) []proto.Message {
	answers := []proto.Message{sent[0].ProtoReflect().New().Interface()}
	if err := conn.Invoke(t.Context(), "/shop.Orders/Place", sent[0], answers[0]); err != nil {
		t.Fatal(err)
	}
	stream, err := conn.NewStream(t.Context(), &follow, "/shop.Orders/Follow")
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range sent {
		err = errors.Join(err, stream.SendMsg(m))
	}
	err = errors.Join(err, stream.CloseSend())
	for _, m := range sent {
		answers = append(answers, m.ProtoReflect().New().Interface())
		err = errors.Join(err, stream.RecvMsg(answers[len(answers)-1]))
	}
	if err != nil {
		t.Fatal(err)
	}
	return answers
}

func TestAgainstStockGRPC(t *testing.T) {
	for _, like := range []proto.Message{new(traceData), new(proto2), new(test.TestAllExtensions), new(bytesValue)} {
		var sent []proto.Message
		for seed := range uint64(40) {
			m := random(like, seed)
			if blob, ok := m.(*bytesValue); ok { // so long that it comes in several of gRPC's buffers
				blob.Value = bytes.Repeat([]byte{byte(seed)}, 100_000)
			}
			if _, err := proto.Marshal(m); err == nil {
				sent = append(sent, m)
			}
		}
		for name, conn := range map[string]*grpc.ClientConn{
			"Kiln serves": dial(t, serve(t, like, func(any) {}, grpc.ForceServerCodec(codec))),
			"Kiln calls":  dial(t, serve(t, like, func(any) {}), grpc.ForceCodec(codec)),
		} {
			for n, got := range exchange(t, conn, sent) {
				if want := sent[max(n-1, 0)]; !proto.Equal(got, want) {
					t.Fatalf("%s, %s: answer %d is {%.200v}, not {%.200v}", name, nameOf(like), n, got, want)
				}
			}
			if _, err := grpc_health_v1.NewHealthClient(conn).Check(t.Context(), new(grpc_health_v1.HealthCheckRequest)); err != nil {
				t.Errorf("%s: the health service gives %v", name, err)
			}
		}
	}
}

func TestPlainStructAgainstStockGRPC(t *testing.T) {
	conn := dial(t, serve(t, new(line), func(any) {}, grpc.ForceServerCodec(codec)))
	sent := []proto.Message{wrapperspb.String("pot"), wrapperspb.String("")}
	if got := exchange(t, conn, sent); !proto.Equal(got[0], sent[0]) || !proto.Equal(got[2], sent[1]) {
		t.Errorf("got %v", got)
	}
	err := conn.Invoke(t.Context(), "/shop.Orders/Place", wrapperspb.Int64(1), new(wrapperspb.Int64Value))
	if status.Code(err) != codes.Internal || !strings.Contains(err.Error(), "at sku") {
		t.Errorf("a message of another type gives %v", err)
	}
}

func TestAgainstPython(t *testing.T) {
	python, generated := shareddata.Python(t), t.TempDir()
	protoc := exec.Command(python, "-m", "grpc_tools.protoc", "-Ipython", "--python_out="+generated, "--grpc_python_out="+generated, "shop.proto")
	if output, err := protoc.CombinedOutput(); err != nil {
		t.Fatalf("protoc: %v\n%s", err, output)
	}
	sent := []string{
		`{"id":"-5","change":-6,"hash":"18446744073709551615","note":"","discount":0,"lines":[{"sku":"é","quantity":255},{}],"sizes":[-1,0,300],` +
			`"by_sku":{"a":{"quantity":1},"":{}},"placed":"1969-12-31T23:59:59.500Z","wait":"-1.000000001s","address":"::1","token":"AAE=",` +
			`"refund":{"cash":{}},"card":{"last4":"4242"},"from_python":"kept"}`,
		`{}`,
		`{"placed":"1970-01-01T00:00:00Z","cash":{}}`,
	}
	want := []order{
		{
			ID: -5, Change: -6, Hash: 1<<64 - 1, Note: new(""), Discount: kiln.Some(0.0), Lines: []line{{"é", 255}, {}}, Sizes: []int16{-1, 0, 300},
			BySKU: map[string]*line{"a": {Quantity: 1}, "": {}}, Placed: time.Unix(-1, 5e8).UTC(), Wait: -time.Second - 1,
			Address: netip.IPv6Loopback(), Token: [2]byte{0, 1}, Refund: cash{}, Payment: &card{Last4: "4242"}, Unknown: []byte("\x9a\x06\x04kept"),
		},
		{},
		{Placed: time.Unix(0, 0).UTC(), Payment: cash{}},
	}

	received := make(chan *order, 1+len(sent))
	address := serve(t, new(order), func(m any) { received <- m.(*order) }, grpc.ForceServerCodec(codec))
	var problems bytes.Buffer
	client := exec.CommandContext(t.Context(), python, "python/client.py", address, generated)
	client.Stdin, client.Stderr = strings.NewReader(strings.Join(sent, "\n")), &problems
	output, err := client.Output()
	if err != nil {
		t.Fatalf("Python: %v\n%s", err, &problems)
	}
	answers := json.NewDecoder(bytes.NewReader(output))
	for _, n := range []int{0, 0, 1, 2} {
		var got, sentValue any
		if err := errors.Join(answers.Decode(&got), json.Unmarshal([]byte(sent[n]), &sentValue)); err != nil || !reflect.DeepEqual(got, sentValue) {
			t.Fatalf("Python read %v (%v), not %v", got, err, sentValue)
		}
		if got := <-received; !reflect.DeepEqual(*got, want[n]) {
			t.Errorf("Kiln read %+v, not %+v", *got, want[n])
		}
	}
}
