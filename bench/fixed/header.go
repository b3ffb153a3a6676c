package main

import (
	"encoding/binary"
	"io"
)

//go:generate go tool kiln gen -formats fixed

// A header takes 12 bytes.
//
//kiln:generate
type header struct {
	Magic   uint32
	Version uint8
	Flags   uint8
	Kind    uint16
	Length  uint32
}

const headerSize = 12

func appendByHand(dst []byte, h *header) []byte {
	dst = binary.BigEndian.AppendUint32(dst, h.Magic)
	dst = append(dst, h.Version, h.Flags)
	dst = binary.BigEndian.AppendUint16(dst, h.Kind)
	return binary.BigEndian.AppendUint32(dst, h.Length)
}

func readByHand(data []byte, h *header) error {
	if len(data) < headerSize {
		return io.ErrUnexpectedEOF
	}
	h.Magic = binary.BigEndian.Uint32(data)
	h.Version, h.Flags = data[4], data[5]
	h.Kind = binary.BigEndian.Uint16(data[6:])
	h.Length = binary.BigEndian.Uint32(data[8:])
	return nil
}
