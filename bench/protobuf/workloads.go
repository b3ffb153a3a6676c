package main

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"

	pb "github.com/kiln/kiln/bench/protobuf/messages"
	"github.com/kiln/kiln/bench/traffic/fake"
)

// A workload makes some messages, which are taken in rotation.
type workload struct {
	name string
	make func(*rand.Rand) []proto.Message
}

var workloads = []workload{
	{"OTLP traces", several(4, func(r *rand.Rand) proto.Message { return newTraces(r) })},
	{"A descriptor", several(1, newDescriptor)},
	{"Small messages", several(500, newSmallMessage)},
}

func several(n int, next func(*rand.Rand) proto.Message) func(*rand.Rand) []proto.Message {
	return func(r *rand.Rand) []proto.Message { return fake.Several(n, func() proto.Message { return next(r) }) }
}

func (w workload) messages() []proto.Message { return w.make(rand.New(rand.NewPCG(1, 1))) }

// newDescriptor returns that of descriptor.proto.
func newDescriptor(*rand.Rand) proto.Message {
	described := new(descriptor)
	data, err := proto.Marshal(protodesc.ToFileDescriptorProto(descriptorpb.File_google_protobuf_descriptor_proto))
	if err = errors.Join(err, proto.Unmarshal(data, described)); err != nil {
		panic(err)
	}
	return described
}

func newID(r *rand.Rand, words int) (id []byte) {
	for range words {
		id = binary.LittleEndian.AppendUint64(id, r.Uint64())
	}
	return id
}

func text(key, value string) *pb.KeyValue {
	return &pb.KeyValue{Key: key, Value: &pb.AnyValue{Value: &pb.AnyValue_StringValue{StringValue: value}}}
}

func integer(key string, value int) *pb.KeyValue {
	return &pb.KeyValue{Key: key, Value: &pb.AnyValue{Value: &pb.AnyValue_IntValue{IntValue: int64(value)}}}
}

// newTraces returns a batch of about a hundred spans, with the attributes of OpenTelemetry's semantic conventions.
func newTraces(r *rand.Rand) *traces {
	return &traces{ResourceSpans: fake.Several(3, func() *pb.ResourceSpans {
		return &pb.ResourceSpans{
			Resource: &pb.Resource{Attributes: []*pb.KeyValue{
				text("service.name", fake.Phrase(r, 2, "-")), text("service.version", "1.42.0"), text("host.name", fake.HexID(r)),
				text("telemetry.sdk.language", "go"), integer("process.pid", r.IntN(30000)),
			}},
			ScopeSpans: []*pb.ScopeSpans{{
				Scope: &pb.InstrumentationScope{Name: "go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp", Version: "0.61.0"},
				Spans: fake.Several(20+r.IntN(30), func() *pb.Span { return newSpan(r) }),
			}},
			SchemaUrl: "https://opentelemetry.io/schemas/1.34.0",
		}
	})}
}

func newSpan(r *rand.Rand) *pb.Span {
	start := uint64(fake.Time(r).UnixNano())
	span := &pb.Span{
		TraceId: newID(r, 2), SpanId: newID(r, 1), ParentSpanId: newID(r, min(r.IntN(5), 1)), Flags: 0x101,
		Name: "GET /" + fake.Phrase(r, 2, "/"), Kind: pb.Span_SpanKind(1 + r.IntN(3)),
		StartTimeUnixNano: start, EndTimeUnixNano: start + r.Uint64N(1e9), Status: &pb.Status{},
	}
	span.Attributes = []*pb.KeyValue{
		text("http.request.method", fake.Pick(r, "GET", "POST")), integer("http.response.status_code", fake.Pick(r, 200, 200, 404)),
		text("url.full", fake.URL(r)), text("server.address", fake.Word(r)+".internal"), integer("server.port", 8080),
		text("user.email", fake.Email(r)), integer("http.response.body.size", r.IntN(1e5)), text("network.protocol.version", "1.1"),
		{Key: "cache.hit", Value: &pb.AnyValue{Value: &pb.AnyValue_BoolValue{BoolValue: r.IntN(2) == 0}}},
		{Key: "sample.rate", Value: &pb.AnyValue{Value: &pb.AnyValue_DoubleValue{DoubleValue: r.Float64()}}},
	}[:4+r.IntN(7)]
	if r.IntN(5) == 0 {
		span.Status = &pb.Status{Code: pb.Status_STATUS_CODE_ERROR, Message: fake.Phrase(r, 5, " ")}
		span.Events = []*pb.Span_Event{{TimeUnixNano: start, Name: "exception", Attributes: []*pb.KeyValue{text("exception.message", fake.Sentence(r))}}}
	}
	if r.IntN(10) == 0 {
		span.Links = []*pb.Span_Link{{TraceId: newID(r, 2), SpanId: newID(r, 1)}}
	}
	return span
}

func newSmallMessage(r *rand.Rand) proto.Message {
	money := func() *pb.Money {
		return &pb.Money{CurrencyCode: "EUR", Units: r.Int64N(500), Nanos: 1e7 * r.Int32N(100)}
	}
	address := &pb.Address{Street: fake.Phrase(r, 3, " "), City: fake.Word(r), Country: "NL", PostalCode: fake.HexID(r)[:6]}
	word := func() string { return fake.Word(r) }
	switch r.IntN(7) {
	case 0:
		return &getUser{UserId: fake.HexID(r), Fields: fake.Several(r.IntN(5), word)}
	case 1:
		return &user{
			UserId: fake.HexID(r), Name: fake.Phrase(r, 2, " "), Email: fake.Email(r), Role: pb.Role(r.IntN(3)), Verified: r.IntN(2) == 0,
			CreatedUnix: fake.Time(r).Unix(), Address: address, Phone: fake.Maybe(r, 2, "+31 20 555 0199"),
		}
	case 2:
		return &placeOrder{
			UserId: fake.HexID(r), ShipTo: address, IdempotencyKey: newID(r, 2), Payment: &pb.PlaceOrderRequest_CardToken{CardToken: fake.HexID(r)},
			Items: fake.Several(1+r.IntN(5), func() *pb.Item { return &pb.Item{Sku: fake.HexID(r)[:10], Quantity: 1 + r.Int32N(4), Price: money()} }),
		}
	case 3:
		return &placed{OrderId: r.Uint64N(1e12), Total: money()}
	case 4:
		return &search{Query: fake.Phrase(r, 4, " "), PageSize: 25, PageToken: fake.HexID(r), Filters: map[string]string{"colour": word(), "brand": word()}}
	case 5:
		n := 1 + r.IntN(8)
		return &stock{WarehouseIds: fake.Several(n, func() int64 { return r.Int64N(1e5) }), Distances: fake.Several(n, r.Float64), Version: r.Uint64()}
	}
	return &ack{Sequence: r.Int64N(1e9), Ok: true}
}
