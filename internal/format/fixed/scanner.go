package fixed

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/fixed/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// A scanner finds the end of one value and all that is wrong with it, before any of it
// is decoded. Generated code and the engine share it, so their errors cannot differ.
type scanner struct {
	data []byte
	at   int
	// source, if not nil, adds to data. It is never asked for a byte beyond the value.
	source  io.Reader
	readErr error

	limits kiln.Limits
	depth  int
	memory int64

	fault *kiln.Error
	steps []place.Step // from the fault's place up to the top
}

// has reports whether size more bytes are there, and allowed.
func (s *scanner) has(size uint64) bool {
	if size > uint64(s.limits.MaxBytes-int64(s.at)) {
		return false
	}
	return size <= uint64(len(s.data)-s.at) || s.read(size)
}

// read believes a claimed length only as far as real data bears it out.
func (s *scanner) read(size uint64) bool {
	const maxAhead = 1 << 20
	for s.source != nil && s.readErr == nil {
		had := len(s.data)
		missing := size - uint64(had-s.at)
		if missing == 0 {
			return true
		}
		more := int(min(missing, maxAhead))
		s.data = slices.Grow(s.data, more)
		n, err := stream.ReadFull(s.source, s.data[had:had+more])
		s.data, s.readErr = s.data[:had+n], err
	}
	return false
}

// fail records why the scan cannot go on. That outranks what has been noted.
func (s *scanner) fail(kind kiln.Kind, c *coder, at int, err error) bool {
	s.fault, s.steps = &kiln.Error{Kind: kind, Offset: int64(at), Type: c.typ.Reflect, Err: fmt.Errorf("fixed: %w", err)}, nil
	return false
}

// lacks fails for a value at some position, which needs size more bytes than have been passed.
func (s *scanner) lacks(c *coder, at int, size uint64) bool {
	left := uint64(len(s.data) - s.at)
	if size > uint64(s.limits.MaxBytes-int64(s.at)) && (size <= left || s.source != nil && s.readErr == nil) {
		return s.fail(kiln.KindLimit, c, at, errors.New(limit.Bytes(s.limits.MaxBytes)))
	}
	return s.fail(kiln.KindSyntax, c, at, fmt.Errorf("%w: %v needs %d bytes, but the input has %d left", io.ErrUnexpectedEOF, c.typ.Reflect, size, left))
}

func (s *scanner) skip(c *coder, at int, size uint64) bool {
	if !s.has(size) {
		return s.lacks(c, at, size)
	}
	s.at += int(size)
	return true
}

// value passes one value, and reports whether it is well-formed.
func (s *scanner) value(c *coder, m wire.Mode) bool {
	// Asking for all that is certain to come saves a stream many small reads.
	if s.has(uint64(c.least)) && c.exact {
		s.at += c.least
		return true
	}
	start := s.at
	switch {
	case c.Kind == reflect.Struct:
		return s.fields(c, m)
	// An exact value is cut off. A struct or an array is walked all the same, so that the error names the part.
	case c.Kind == reflect.Array && c.IsBytes(), c.exact && c.Kind != reflect.Array:
		return s.lacks(c, start, uint64(c.least))
	case c.Kind == reflect.Array:
		return s.elements(c, m, uint64(c.Len))
	case c.Kind == reflect.String:
		length, ok := s.length(c, m)
		if !ok || !s.skip(c, start, length) {
			return false
		}
		s.charge(c, start, length)
		return true
	case c.Kind == reflect.Slice:
		length, ok := s.length(c, m)
		return ok && s.slice(c, m, start, length)
	}
	return s.integer(c)
}

func (s *scanner) fields(c *coder, m wire.Mode) bool {
	for i := range c.fields {
		f := &c.fields[i]
		if size := f.padding + f.least; f.exact && s.has(uint64(size)) {
			s.at += size
			continue
		}
		if !s.skip(c, s.at, uint64(f.padding)) {
			return false
		}
		earlier := s.fault
		ok := s.value(f.coder, f.mode(m))
		if s.fault != earlier {
			s.steps = append(s.steps, place.Step{Key: f.name, IsKey: true})
		}
		if !ok {
			return false
		}
	}
	return s.skip(c, s.at, uint64(c.tail))
}

// slice passes the elements of the slice that began at start.
func (s *scanner) slice(c *coder, m wire.Mode, start int, length uint64) bool {
	if s.depth == s.limits.MaxDepth {
		return s.fail(kiln.KindLimit, c, start, errors.New(limit.Depth(s.limits.MaxDepth)))
	}
	if size := product(length, uint64(c.elem.least)); !s.has(size) && c.Prefix != schema.NoPrefix {
		return s.lacks(c, start, size)
	}
	s.charge(c, start, product(length, uint64(c.typ.ElemSize)))
	s.depth++
	ok := s.elements(c, m, length)
	s.depth--
	return ok
}

// charge lets the scan go on, since malformed input outranks a lack of memory.
func (s *scanner) charge(c *coder, start int, size uint64) {
	if size <= min(uint64(s.limits.MaxMemory-s.memory), math.MaxInt) {
		s.memory += int64(size)
	} else if s.fault == nil || s.fault.Kind != kiln.KindLimit {
		s.fail(kiln.KindLimit, c, start, errors.New(limit.Memory(s.limits.MaxMemory)))
	}
}

// product saturates, so that no claimed length can wrap around to a small size.
func product(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return math.MaxUint64
}

func (s *scanner) elements(c *coder, m wire.Mode, count uint64) bool {
	if size := product(count, uint64(c.elem.least)); c.elem.exact && s.has(size) {
		s.at += int(size)
		return true
	}
	for i := range count {
		if !s.element(c, m, int(i)) {
			return false
		}
	}
	return true
}

func (s *scanner) element(c *coder, m wire.Mode, index int) bool {
	earlier := s.fault
	ok := s.value(c.elem, m)
	if s.fault != earlier {
		s.steps = append(s.steps, place.Step{Index: index})
	}
	return ok
}

// toEnd passes the elements of a slice at the top until the input ends, and returns their number.
func (s *scanner) toEnd(c *coder, m wire.Mode) (count int, ok bool) {
	if size := c.elem.least; size == 0 || c.elem.exact {
		if size > 0 {
			count = (len(s.data) + size - 1) / size // rounded up, so that a cut element is reported
		}
		return count, s.slice(c, m, 0, uint64(count))
	}
	s.depth++
	for ; s.at < len(s.data); count++ {
		if !s.element(c, m, count) {
			return 0, false
		}
	}
	s.charge(c, 0, product(uint64(count), uint64(c.typ.ElemSize)))
	return count, true
}

// length passes the prefix of a string or a slice.
func (s *scanner) length(c *coder, m wire.Mode) (length uint64, ok bool) {
	start := s.at
	if c.Prefix == schema.VarintPrefix {
		return s.varint(c)
	}
	if !s.has(uint64(c.Prefix)) {
		return 0, s.lacks(c, start, uint64(c.Prefix))
	}
	s.at += int(c.Prefix)
	length, _ = wire.GetLength(s.data[start:], m, c.Prefix)
	return length, true
}

func (s *scanner) varint(c *coder) (x uint64, ok bool) {
	start := s.at
	for more := true; more && s.at-start < binary.MaxVarintLen64; more = s.data[s.at-1] >= 0x80 {
		if !s.skip(c, start, 1) {
			return 0, false
		}
	}
	x, size := binary.Uvarint(s.data[start:s.at])
	if size <= 0 {
		return 0, s.fail(kiln.KindSyntax, c, start, errors.New("a varint has more than 64 bits"))
	}
	return x, true
}

// integer passes a varint, and notes if it does not fit its type. Zigzag coding needs no more bits than that has.
func (s *scanner) integer(c *coder) bool {
	start := s.at
	x, ok := s.varint(c)
	if ok && x>>(8*c.typ.Size) != 0 && s.fault == nil {
		var number any = x
		if schema.IsSigned(c.Kind) {
			number, _ = binary.Varint(s.data[start:])
		}
		s.fail(kiln.KindTypeMismatch, c, start, fmt.Errorf("the varint %d does not fit %v", number, c.typ.Reflect))
	}
	return ok
}

// error returns the fault, with its path.
func (s *scanner) error() *kiln.Error {
	if s.fault != nil {
		slices.Reverse(s.steps)
		s.fault.Path = place.Path(s.steps)
	}
	return s.fault
}
