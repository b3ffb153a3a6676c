package rt

import "github.com/kiln/kiln/internal/model/schema"

// The methods that only the binary formats name.
const (
	AppendText       = schema.AppendText
	MarshalCBOR      = schema.MarshalCBOR
	UnmarshalCBOR    = schema.UnmarshalCBOR
	MarshalMsgpack   = schema.MarshalMsgpack
	UnmarshalMsgpack = schema.UnmarshalMsgpack
	MarshalMsg       = schema.MarshalMsg
	UnmarshalMsg     = schema.UnmarshalMsg
)
