// Package codec stands in for github.com/ugorji/go/codec v1.2.12, on Kiln's
// encoders and decoders. It reads what that library wrote, and writes what it reads.
//
// A [Handle] chooses the format and holds the options. It may serve many
// goroutines once it is set up; an [Encoder] or a [Decoder] serves one.
//
//	var handle codec.MsgpackHandle
//	var data []byte
//	err := codec.NewEncoderBytes(&data, &handle).Encode(order)
//	err = codec.NewDecoderBytes(data, &handle).Decode(&order)
//
// "kiln migrate" moves a module here, and "kiln codecgen" generates code that
// makes it faster. New programs are better served by Kiln's own packages, such as msgpack.
package codec
