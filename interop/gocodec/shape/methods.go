package shape

import (
	"encoding/binary"
	"errors"
	"strconv"
	"strings"
)

// A Stamp has a binary form, and one in JSON.
type Stamp struct{ N uint16 }

func (s Stamp) MarshalBinary() ([]byte, error) { return binary.BigEndian.AppendUint16(nil, s.N), nil }

func (s *Stamp) UnmarshalBinary(b []byte) error {
	if len(b) != 2 {
		return errors.New("a stamp has two bytes")
	}
	s.N = binary.BigEndian.Uint16(b)
	return nil
}

func (s Stamp) MarshalJSON() ([]byte, error) { return []byte(`"#` + strconv.Itoa(int(s.N)) + `"`), nil }

func (s *Stamp) UnmarshalJSON(b []byte) error {
	n, err := strconv.ParseUint(strings.Trim(string(b), `"#`), 10, 16)
	s.N = uint16(n)
	return err
}

// A Word has a text form, which only JSON uses.
type Word struct{ N int8 }

func (w *Word) MarshalText() ([]byte, error) { return []byte("w" + strconv.Itoa(int(w.N))), nil }

func (w *Word) UnmarshalText(b []byte) error {
	n, err := strconv.ParseInt(strings.TrimPrefix(string(b), "w"), 10, 8)
	w.N = int8(n)
	return err
}

// A Half has no method that counts, since each lacks its counterpart.
type Half struct{ N int }

func (Half) MarshalBinary() ([]byte, error) { return []byte("half"), nil }
func (Half) MarshalJSON() ([]byte, error)   { return []byte(`"half"`), nil }

// Open keeps the members that it has no field for.
type Open struct {
	_struct struct{} `codec:",omitempty"` //lint:ignore U1000 its tag is read
	M, Z    int
	Rest    map[string]any `codec:"-"`
}

func (o *Open) CodecMissingFields() map[string]any { return o.Rest }

func (o *Open) CodecMissingField(field []byte, value any) bool {
	if o.Rest == nil {
		o.Rest = map[string]any{}
	}
	o.Rest[string(field)] = value
	return len(field) < 40
}
