package codec_test

import (
	"fmt"

	"github.com/kiln/kiln/compat/codec"
)

func Example() {
	type Order struct {
		ID   int    `codec:"id"`
		Note string `codec:"note,omitempty"`
	}
	handle := &codec.MsgpackHandle{WriteExt: true}

	var data []byte
	codec.NewEncoderBytes(&data, handle).MustEncode(Order{ID: 200})
	fmt.Printf("%x\n", data)

	var order Order
	err := codec.NewDecoderBytes(data, handle).Decode(&order)
	fmt.Println(order.ID, err)
	// Output:
	// 81a26964d100c8
	// 200 <nil>
}
