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
	all, err := workloads()
	if err != nil {
		return err
	}
	if !protobuf.For[traces](protobuf.Options{}).Generated() || kiln.Verify() != nil {
		return errors.New("the generated code is missing or stale; run make bench-fixtures")
	}
	fmt.Println("| Workload | Call | Kiln, MB/s | Against vtprotobuf | Against protobuf-go | Against hyperpb | Engine against protobuf-go | Allocations, Kiln | Allocations, vtprotobuf |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, w := range all {
		decoders, encoders, size, err := w.contestants()
		if err == nil {
			err = errors.Join(w.race("Unmarshal", size, decoders, each), w.race("Marshal", size, encoders, each))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	return nil
}

// contestants checks each library on every message, and returns a pass over them all for each. hyperpb is the last decoder.
func (w workload) contestants() (decoders, encoders []measure.Contestant, size int, _ error) {
	inputs, types, compiled := make([][]byte, len(w.messages)), make([]reflect.Type, len(w.messages)), make([]*hyperpb.MessageType, len(w.messages))
	byType := map[reflect.Type]*hyperpb.MessageType{}
	for n, m := range w.messages {
		data, err := proto.Marshal(m)
		if err != nil {
			return nil, nil, 0, err
		}
		t := reflect.TypeOf(m).Elem()
		if byType[t] == nil {
			byType[t] = hyperpb.CompileMessageDescriptor(m.ProtoReflect().Descriptor())
		}
		inputs[n], types[n], compiled[n], size = data, t, byType[t], size+len(data)
		if err := check(m, data, compiled[n]); err != nil {
			return nil, nil, 0, fmt.Errorf("message %d: %w", n, err)
		}
	}
	pass := func(work func(n int) error) measure.Contestant {
		return func() (err error) {
			for n := 0; n < len(inputs) && err == nil; n++ {
				err = work(n)
			}
			return err
		}
	}
	for _, l := range libraries {
		decoders = append(decoders, pass(func(n int) error { return l.Unmarshal(inputs[n], reflect.New(types[n]).Interface()) }))
		encoders = append(encoders, pass(func(n int) error { _, err := l.Marshal(w.messages[n]); return err }))
	}
	decoders = append(decoders, pass(func(n int) error { return hyperpb.NewMessage(compiled[n]).Unmarshal(inputs[n]) }))
	return decoders, encoders, size, nil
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

func (w workload) race(call string, size int, contestants []measure.Contestant, each time.Duration) error {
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
	count := float64(len(w.messages))
	fmt.Printf("| %s (%.0f bytes) | %s | %.0f | %.2f | %.2f | %s | %.2f | %.1f | %.1f |\n", w.name, float64(size)/count, call, float64(size)*1e3/generated.Median(),
		generated.Speedup(vt), generated.Speedup(standard), againstHyperpb, engine.Speedup(standard), generated.Allocs/count, vt.Allocs/count)
	return nil
}
