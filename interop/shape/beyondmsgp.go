package shape

import "net/netip"

// Numbered has integers for keys.
type Numbered struct {
	//lint:ignore U1000 go-codec reads its tag
	_struct struct{} `codec:",int"`

	Name     string    `codec:"2,keyasint" cbor:"2,keyasint"`
	ID       uint64    `codec:"1,keyasint" cbor:"1,keyasint"`
	Negative bool      `codec:"-3,keyasint" cbor:"-3,keyasint"`
	Wide     []byte    `codec:"1000,keyasint" cbor:"1000,keyasint"`
	Next     *Numbered `codec:"24,keyasint,omitempty" cbor:"24,keyasint,omitempty"`
}

// Embedding has promoted fields, of which it hides one.
type Embedding struct {
	First string `json:"first"`
	Base
	Hidden int16 `json:"hidden"`
}

// Base is embedded.
type Base struct {
	ID     uint32 `json:"id"`
	Hidden string `json:"hidden"`
}

// Addresses holds a type that has MarshalBinary.
type Addresses struct {
	Host  netip.Addr   `json:"host"`
	Peers []netip.Addr `json:"peers"`
}

// Route has an extension in each place that one can be.
type Route struct {
	Start  Code            `json:"start"`
	End    *Code           `json:"end"`
	Stops  []Code          `json:"stops"`
	ByName map[string]Code `json:"byName"`
}

// Code is registered as an extension whose payload is its bytes.
type Code string
