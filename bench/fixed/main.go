// Fixed measures package fixed against encoding/binary and hand-written code, on a header of 12 bytes.
package main

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"log"
	"runtime"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/tool/measure"
	"github.com/kiln/kiln/internal/tool/present"
)

func main() {
	quick := flag.Bool("quick", false, "take token measurements, to see that all works")
	flag.Parse()
	runtime.GOMAXPROCS(1)
	options := measure.Options{Each: 500 * time.Millisecond}
	if *quick {
		options = measure.Options{Each: 10 * time.Millisecond, Rounds: 3}
	}

	s := newState()
	if err := s.check(); err != nil {
		log.Fatal(err)
	}
	fmt.Print("One header of 12 bytes, from and into a variable and a buffer that are used again. Each is compared with the first of its group.\n\n")
	table := present.Table{Header: []string{"Job", "Code", "Time", "Allocations", "Times faster"}, Labels: 2}
	addRace(&table, "write", s.writers(), options)
	addRace(&table, "read", s.readers(), options)
	fmt.Print(table.Markdown())
}

type entrant struct {
	name string
	run  measure.Contestant
}

func addRace(table *present.Table, job string, entrants []entrant, options measure.Options) {
	var contestants []measure.Contestant
	for _, e := range entrants {
		contestants = append(contestants, e.run)
	}
	results := options.Race(contestants)
	for i, r := range results {
		if r.Err != nil {
			log.Fatalf("%s: %v", entrants[i].name, r.Err)
		}
		table.Add(job, entrants[i].name, present.Time(r.Median()), present.Count(r.Allocs), present.Ratio(r.Speedup(results[0]), i > 0 && r.Ties(results[0])))
	}
}

var (
	sample    = header{Magic: 0xcafef00d, Version: 3, Flags: 0x81, Kind: 513, Length: 70_000}
	generated = fixed.For[header](fixed.Options{})
	// engine has a dialect for which nothing was generated.
	engine = fixed.For[header](fixed.Options{Dialect: kiln.Dialect{Tags: "fixed,unused"}})
)

// A state is what the contestants write to and read into.
type state struct {
	value  header
	input  []byte
	output []byte
	buffer bytes.Buffer
	reader bytes.Reader
}

func newState() *state {
	return &state{value: sample, input: appendByHand(nil, &sample), output: make([]byte, 0, 64)}
}

func (s *state) writers() []entrant {
	return []entrant{
		{"binary.Write", func() error {
			s.buffer.Reset()
			return binary.Write(&s.buffer, binary.BigEndian, &s.value)
		}},
		{"binary.Append", func() (err error) {
			s.output, err = binary.Append(s.output[:0], binary.BigEndian, &s.value)
			return err
		}},
		{"Kiln: Codec.Append", func() (err error) {
			s.output, err = generated.Append(s.output[:0], &s.value)
			return err
		}},
		{"Kiln: Codec.Encode, to the same io.Writer", func() error {
			s.buffer.Reset()
			return generated.Encode(&s.buffer, &s.value)
		}},
		{"Kiln: Codec.Append, not generated", func() (err error) {
			s.output, err = engine.Append(s.output[:0], &s.value)
			return err
		}},
		{"by hand", func() error {
			s.output = appendByHand(s.output[:0], &s.value)
			return nil
		}},
	}
}

func (s *state) readers() []entrant {
	decoder := fixed.NewDecoder(&s.reader)
	return []entrant{
		{"binary.Read", func() error {
			s.reader.Reset(s.input)
			return binary.Read(&s.reader, binary.BigEndian, &s.value)
		}},
		{"binary.Decode", func() error {
			_, err := binary.Decode(s.input, binary.BigEndian, &s.value)
			return err
		}},
		{"Kiln: Codec.Unmarshal", func() error { return generated.Unmarshal(s.input, &s.value) }},
		{"Kiln: Decoder.Decode, from the same io.Reader", func() error {
			s.reader.Reset(s.input)
			return decoder.Decode(&s.value)
		}},
		{"Kiln: Codec.Unmarshal, not generated", func() error { return engine.Unmarshal(s.input, &s.value) }},
		{"by hand", func() error { return readByHand(s.input, &s.value) }},
	}
}

// check reports a contestant whose result is wrong.
func (s *state) check() error {
	if !generated.Generated() || engine.Generated() {
		return fmt.Errorf("generated code is not where it is said to be: %v", kiln.Verify())
	}
	for _, e := range s.writers() {
		s.output = s.output[:0]
		s.buffer.Reset()
		if err := e.run(); err != nil || string(s.output)+s.buffer.String() != string(s.input) {
			return fmt.Errorf("%s wrote %x%x: %v", e.name, s.output, s.buffer.Bytes(), err)
		}
	}
	for _, e := range s.readers() {
		s.value = header{}
		if err := e.run(); err != nil || s.value != sample {
			return fmt.Errorf("%s read %+v: %v", e.name, s.value, err)
		}
	}
	return nil
}
