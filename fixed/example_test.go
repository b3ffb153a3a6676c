package fixed_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"log"

	"github.com/kiln/kiln/fixed"
)

type Frame struct {
	Version  uint8
	_        [1]byte
	Sequence uint64 `kiln:",varint"`
	Payload  []byte `kiln:",len=u16"`
}

func Example() {
	data, err := fixed.Marshal(Frame{Version: 1, Sequence: 300, Payload: []byte("hi")})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x\n", data)

	var frame Frame
	fmt.Println(fixed.Unmarshal(data[:7], &frame))
	// Output:
	// 01 00 ac 02 00 02 68 69
	// fixed: unexpected EOF: []uint8 needs 2 bytes, but the input has 1 left (offset 4, at Payload)
}

func ExampleUnmarshalFirst() {
	var header struct {
		Magic  [4]byte
		Length uint32 `kiln:",order=little"`
	}
	rest, err := fixed.UnmarshalFirst([]byte("RIFF\x04\x00\x00\x00WAVE"), &header)
	fmt.Printf("%s %d %s %v\n", header.Magic, header.Length, rest, err)
	// Output: RIFF 4 WAVE <nil>
}

func ExampleSize() {
	fmt.Println(fixed.Size(Frame{Payload: make([]byte, 100)}))
	fmt.Println(fixed.Size(Frame{Payload: make([]byte, 70_000)}))
	// Output:
	// 105 <nil>
	// 0 fixed: the length 70000 does not fit len=u16, which holds at most 65535 (at Payload)
}

func ExampleFor() {
	type Point struct{ X, Y int16 }
	points := fixed.For[Point](fixed.Options{Order: binary.LittleEndian})

	data, err := points.Append(nil, &Point{1, -2})
	fmt.Printf("% x %v\n", data, err)
	// Output: 01 00 fe ff <nil>
}

func ExampleValues() {
	var stream bytes.Buffer
	encoder := fixed.NewEncoder(&stream)
	for i, word := range []string{"one", "two"} {
		if err := encoder.Encode(Frame{Sequence: uint64(i), Payload: []byte(word)}); err != nil {
			log.Fatal(err)
		}
	}
	for frame, err := range fixed.Values[Frame](&stream) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%d %s\n", frame.Sequence, frame.Payload)
	}
	// Output:
	// 0 one
	// 1 two
}
