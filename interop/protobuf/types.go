// Package protobuf tests Kiln's Protocol Buffers against protobuf-go, grpc-go and Python.
package protobuf

import (
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	metrics "go.opentelemetry.io/proto/otlp/metrics/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/apipb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/kiln/kiln/interop/protobuf/testprotos/editionsfuzztest"
	ordering "github.com/kiln/kiln/interop/protobuf/testprotos/order"
	"github.com/kiln/kiln/interop/protobuf/testprotos/test"
	"github.com/kiln/kiln/interop/protobuf/testprotos/test3"
	"github.com/kiln/kiln/interop/protobuf/testprotos/testeditions"
)

//go:generate go tool kiln gen

// OTLP's AnyValue is in a package that this one does not import, and the members of its oneof must still be found.
//
//kiln:generate protobuf
type (
	proto2         = test.TestAllTypes
	packed         = test.TestPackedTypes
	unpacked       = test.TestUnpackedTypes
	required       = test.TestRequiredForeign
	requiredGroups = test.TestRequiredGroupFields
	ordered        = ordering.Message
	proto3         = test3.TestAllTypes
	edition        = testeditions.TestAllTypes
	implicit       = editionsfuzztest.TestAllTypesProto3Editions

	traceData   = trace.TracesData
	metricsData = metrics.MetricsData
	logsData    = logs.LogsData

	descriptor = descriptorpb.FileDescriptorProto
	features   = descriptorpb.FeatureSet
	anyMessage = anypb.Any
	api        = apipb.Api
	duration   = durationpb.Duration
	fieldMask  = fieldmaskpb.FieldMask
	structure  = structpb.Struct
	timestamp  = timestamppb.Timestamp
	bytesValue = wrapperspb.BytesValue
)
