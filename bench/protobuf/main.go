// Protobuf measures Kiln's Protocol Buffers against protobuf-go, vtprotobuf and hyperpb, and prints the results as Markdown.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"reflect"
	"runtime"
	"time"

	"buf.build/go/hyperpb"
	"google.golang.org/protobuf/proto"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/protoways"
	"github.com/kiln/kiln/internal/tool/measure"
	"github.com/kiln/kiln/protobuf"
)

func main() {
	quick := flag.Bool("quick", false, "make a token run, whose figures mean little")
	each := flag.Duration("time", 600*time.Millisecond, "how long to time each library on each workload")
	flag.Parse()
	runtime.GOMAXPROCS(1)
	log.SetFlags(0)
	if *quick {
		*each = 10 * time.Millisecond
	}
	if err := run(*each); err != nil {
		log.Fatal(err)
	}
}

type vtMessage interface {
	MarshalVT() ([]byte, error)
	UnmarshalVT([]byte) error
}

var byEngine = protoways.Engine(protobuf.Options{})

// libraries have Kiln's generated code first. They all fill the same structs.
var libraries = []protoways.Way{
	{Marshal: protobuf.Marshal, Unmarshal: protobuf.Unmarshal},
	{
		Marshal:   func(v any) ([]byte, error) { return v.(vtMessage).MarshalVT() },
		Unmarshal: func(data []byte, v any) error { return v.(vtMessage).UnmarshalVT(data) },
	},
	{
		Marshal:   func(v any) ([]byte, error) { return proto.Marshal(v.(proto.Message)) },
		Unmarshal: func(data []byte, v any) error { return proto.Unmarshal(data, v.(proto.Message)) },
	},
	byEngine,
}

func run(each time.Duration) error {
	if !protobuf.For[traces](protobuf.Options{}).Generated() || kiln.Verify() != nil {
		return errors.New("the generated code is missing or stale; run make bench-fixtures")
	}
	fmt.Println("| Workload | Call | Kiln, MB/s | Against vtprotobuf | Against protobuf-go | Against hyperpb | Engine against protobuf-go | Allocations, Kiln | Allocations, vtprotobuf |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, w := range workloads {
		// Each race is set up by itself, so that the collector marks nothing that only another needs.
		s, err := w.sample()
		if err == nil {
			err = s.race("Unmarshal", s.decoders(), each)
		}
		if err == nil {
			err = s.race("Marshal", encoders(w.messages()), each)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	return nil
}

// A sample is the encoded messages of a workload, on which every library has been checked.
type sample struct {
	name     string
	size     int
	inputs   [][]byte
	types    []reflect.Type
	compiled []*hyperpb.MessageType
}

func (w workload) sample() (*sample, error) {
	s, byType := &sample{name: w.name}, map[reflect.Type]*hyperpb.MessageType{}
	for n, m := range w.messages() {
		t := reflect.TypeOf(m).Elem()
		if byType[t] == nil {
			byType[t] = hyperpb.CompileMessageDescriptor(m.ProtoReflect().Descriptor())
		}
		data, err := proto.Marshal(m)
		if err = errors.Join(err, check(m, data, byType[t])); err != nil {
			return nil, fmt.Errorf("message %d: %w", n, err)
		}
		s.inputs, s.types, s.compiled = append(s.inputs, data), append(s.types, t), append(s.compiled, byType[t])
		s.size += len(data)
	}
	return s, nil
}

// pass takes every message once.
func pass(count int, work func(n int) error) measure.Contestant {
	return func() (err error) {
		for n := 0; n < count && err == nil; n++ {
			err = work(n)
		}
		return err
	}
}

// decoders have hyperpb last, which fills no structs.
func (s *sample) decoders() (all []measure.Contestant) {
	for _, l := range libraries {
		all = append(all, pass(len(s.inputs), func(n int) error { return l.Unmarshal(s.inputs[n], reflect.New(s.types[n]).Interface()) }))
	}
	return append(all, pass(len(s.inputs), func(n int) error { return hyperpb.NewMessage(s.compiled[n]).Unmarshal(s.inputs[n]) }))
}

func encoders(messages []proto.Message) (all []measure.Contestant) {
	for _, l := range libraries {
		all = append(all, pass(len(messages), func(n int) error {
			_, err := l.Marshal(messages[n])
			return err
		}))
	}
	return all
}

func check(m proto.Message, data []byte, compiled *hyperpb.MessageType) error {
	for n, l := range libraries {
		decoded, readBack := m.ProtoReflect().New().Interface(), m.ProtoReflect().New().Interface()
		encoded, err := l.Marshal(m)
		if err = errors.Join(err, l.Unmarshal(data, decoded), proto.Unmarshal(encoded, readBack)); err != nil || !proto.Equal(decoded, m) || !proto.Equal(readBack, m) {
			return fmt.Errorf("library %d has a wrong result (error: %v)", n, err)
		}
	}
	if parsed := hyperpb.NewMessage(compiled); parsed.Unmarshal(data) != nil || !proto.Equal(m, parsed) {
		return errors.New("hyperpb has a wrong result")
	}
	return nil
}

func (s *sample) race(call string, contestants []measure.Contestant, each time.Duration) error {
	results := measure.Options{Each: each}.Race(contestants)
	for _, r := range results {
		if r.Err != nil {
			return r.Err
		}
	}
	generated, vt, standard, engine, againstHyperpb := results[0], results[1], results[2], results[3], ""
	if len(results) > len(libraries) {
		againstHyperpb = fmt.Sprintf("%.2f", generated.Speedup(results[len(libraries)]))
	}
	count, size := float64(len(s.inputs)), float64(s.size)
	fmt.Printf("| %s (%.0f bytes) | %s | %.0f | %.2f | %.2f | %s | %.2f | %.1f | %.1f |\n", s.name, size/count, call, size*1e3/generated.Median(),
		generated.Speedup(vt), generated.Speedup(standard), againstHyperpb, engine.Speedup(standard), generated.Allocs/count, vt.Allocs/count)
	return nil
}
