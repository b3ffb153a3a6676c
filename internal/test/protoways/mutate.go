package protoways

import (
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Mutate returns a changed copy of a message: cut, joined to another, with bytes changed, or with one field changed at any depth.
func Mutate(r *rand.Rand, data, other []byte) []byte {
	switch choice := r.IntN(10); {
	case choice == 0 || len(data) == 0:
		return slices.Concat(data, other)
	case choice == 1:
		return slices.Clone(data[:r.IntN(len(data))])
	case choice < 4:
		changed := slices.Clone(data)
		changed[r.IntN(len(data))] ^= 1 << r.IntN(8)
		return changed
	}
	return mutateField(r, data)
}

// mutateField keeps the lengths around the field right, so that the change is all that a reader meets.
func mutateField(r *rand.Rand, data []byte) []byte {
	var fields [][]byte
	for len(data) > 0 {
		_, _, size := protowire.ConsumeField(data)
		if size < 0 { // it was a string
			return append(slices.Concat(fields...), 0xff)
		}
		fields, data = append(fields, data[:size]), data[size:]
	}
	if fields == nil {
		return randomField(r, protowire.Number(1+r.IntN(3)))
	}
	at := r.IntN(len(fields))
	number, kind, size := protowire.ConsumeTag(fields[at])
	tag, value := fields[at][:size], fields[at][size:]
	switch choice := r.IntN(12); {
	case choice == 0:
		fields[at] = nil
	case choice == 1:
		fields = slices.Insert(fields, r.IntN(len(fields)+1), fields[at])
	case choice == 2:
		r.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
	case choice == 3:
		fields[at] = slices.Concat(padded(tag), value)
	case choice == 4:
		fields[at] = append(protowire.AppendTag(nil, protowire.Number(1+r.IntN(130)), kind), value...)
	case choice == 5 || kind != protowire.BytesType:
		fields = slices.Insert(fields, at+r.IntN(2), randomField(r, number))
	default:
		content, _ := protowire.ConsumeBytes(value)
		fields[at] = protowire.AppendBytes(slices.Clone(tag), mutateField(r, content))
	}
	return slices.Concat(fields...)
}

// padded returns a varint that is one byte longer than it need be.
func padded(varint []byte) []byte {
	varint = append(slices.Clone(varint), 0)
	varint[len(varint)-2] |= 0x80
	return varint
}

func randomField(r *rand.Rand, number protowire.Number) []byte {
	x := r.Uint64() >> r.IntN(65)
	tag := func(kind protowire.Type) []byte { return protowire.AppendTag(nil, number, kind) }
	switch r.IntN(8) {
	case 0:
		return protowire.AppendFixed32(tag(protowire.Fixed32Type), uint32(x))
	case 1:
		return protowire.AppendFixed64(tag(protowire.Fixed64Type), x)
	case 2:
		return protowire.AppendBytes(tag(protowire.BytesType), protowire.AppendVarint(nil, x))
	case 3:
		return protowire.AppendBytes(tag(protowire.BytesType), nil)
	case 4:
		return protowire.AppendGroup(tag(protowire.StartGroupType), number, randomField(r, number+1))
	case 5:
		return append(tag(protowire.VarintType), padded(protowire.AppendVarint(nil, x))...)
	}
	return protowire.AppendVarint(tag(protowire.VarintType), x)
}
