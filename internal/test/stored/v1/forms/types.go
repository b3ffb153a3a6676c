package forms

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/msgpack"
)

// A Money was stored by its fields, which was all of it while it had no cents.
type Money struct {
	Currency string
	cents    int64
}

func (m Money) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `{"currency":%q,"cents":%d}`, m.Currency, m.cents), nil
}

func (m *Money) UnmarshalJSON(text []byte) error {
	var members map[string]any
	err := stdjson.Unmarshal(text, &members)
	currency, _ := members["currency"].(string)
	cents, _ := members["cents"].(float64)
	*m = Money{currency, int64(cents)}
	return err
}

// A Timeout has the keys of its fields in its JSON too, but in another unit.
type Timeout struct {
	After time.Duration
	Note  string `json:"-"`
}

func (t Timeout) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `{"After":%d}`, t.After/time.Second), nil
}

func (t *Timeout) UnmarshalJSON(text []byte) error {
	var seconds struct{ After time.Duration }
	err := stdjson.Unmarshal(text, &seconds)
	t.After = seconds.After * time.Second
	return err
}

// An Upload has JSON methods that write its fields, with bytes as a string.
type Upload struct {
	Content []byte
	Checked bool `json:"-"`
}

type plainUpload Upload

func (u Upload) MarshalJSON() ([]byte, error)     { return stdjson.Marshal(plainUpload(u)) }
func (u *Upload) UnmarshalJSON(text []byte) error { return stdjson.Unmarshal(text, (*plainUpload)(u)) }

// A Point was stored by its fields. Its methods write [y, x].
type Point struct{ X, Y int }

func (p Point) MarshalCBOR() ([]byte, error) { return cbor.Marshal([2]int{p.Y, p.X}) }

func (p *Point) UnmarshalCBOR(data []byte) error {
	return cbor.Unmarshal(data, &[2]any{&p.Y, &p.X})
}

func (p Point) MarshalMsg(b []byte) ([]byte, error) { return msgpack.Append(b, [2]int{p.Y, p.X}) }

func (p *Point) UnmarshalMsg(data []byte) ([]byte, error) {
	return nil, msgpack.Unmarshal(data, &[2]any{&p.Y, &p.X})
}

// A Serial was stored by MarshalBinary. Its other methods write a number.
type Serial struct{ n uint8 }

func (s Serial) MarshalBinary() ([]byte, error) { return []byte{s.n}, nil }

func (s *Serial) UnmarshalBinary(data []byte) error {
	if len(data) != 1 {
		return errors.New("a serial is one byte")
	}
	s.n = data[0]
	return nil
}

func (s Serial) MarshalCBOR() ([]byte, error)        { return cbor.Marshal(s.n) }
func (s *Serial) UnmarshalCBOR(data []byte) error    { return cbor.Unmarshal(data, &s.n) }
func (s Serial) MarshalMsg(b []byte) ([]byte, error) { return msgpack.Append(b, s.n) }

func (s *Serial) UnmarshalMsg(data []byte) ([]byte, error) {
	return nil, msgpack.Unmarshal(data, &s.n)
}

// A Label was stored as its JSON, a string. Its other methods write an array.
type Label struct{ text string }

func (l Label) MarshalJSON() ([]byte, error)     { return stdjson.Marshal(l.text) }
func (l *Label) UnmarshalJSON(text []byte) error { return stdjson.Unmarshal(text, &l.text) }
func (l Label) MarshalCBOR() ([]byte, error)     { return cbor.Marshal([1]string{l.text}) }
func (l *Label) UnmarshalCBOR(data []byte) error { return cbor.Unmarshal(data, &[1]any{&l.text}) }
func (l Label) MarshalMsgpack() ([]byte, error)  { return msgpack.Marshal([1]string{l.text}) }
func (l *Label) UnmarshalMsgpack(data []byte) error {
	return msgpack.Unmarshal(data, &[1]any{&l.text})
}

// Degrees were stored as a number, and their methods write another: tenths.
type Degrees int

func (d Degrees) MarshalCBOR() ([]byte, error) { return cbor.Marshal(int(d) * 10) }

func (d *Degrees) UnmarshalCBOR(data []byte) error {
	err := cbor.Unmarshal(data, (*int)(d))
	*d /= 10
	return err
}

// An Adapter serves other libraries by handing itself to Kiln.
type Adapter struct{ Name string }

func (a Adapter) MarshalCBOR() ([]byte, error)        { return cbor.Marshal(a) }
func (a *Adapter) UnmarshalCBOR(data []byte) error    { return cbor.Unmarshal(data, a) }
func (a Adapter) MarshalMsgpack() ([]byte, error)     { return msgpack.Marshal(a) }
func (a *Adapter) UnmarshalMsgpack(data []byte) error { return msgpack.Unmarshal(data, a) }

// These were stored by a promoted method, which was all of them while their other fields were zero.
type (
	Stamped struct {
		time.Time
		Name string
	}
	Counted struct {
		*big.Int
		Unit string
	}
)

// A Priced had the fields of its Money among its own.
type Priced struct {
	Money
	Item string
}

// A Version had its text methods passed over for the promoted binary ones.
type Version struct {
	Serial
	suffix string
}

func (v Version) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%d-%s", v.n, v.suffix), nil }

func (v *Version) UnmarshalText(text []byte) error {
	number, suffix, _ := strings.Cut(string(text), "-")
	n, err := strconv.ParseUint(number, 10, 8)
	*v = Version{Serial{uint8(n)}, suffix}
	return err
}

// A Record has a field of each type.
//
//kiln:generate
type Record struct {
	Money   Money
	Timeout Timeout
	Upload  Upload
	Point   Point
	Serial  Serial
	Label   Label
	Degrees Degrees
	Adapter Adapter
	Stamped Stamped
	Counted Counted
	Priced  Priced
	Version Version
	Number  stdjson.Number
	Raw     stdjson.RawMessage
	Err     error
}

var record = Record{
	Money:   Money{Currency: "EUR"},
	Timeout: Timeout{After: time.Minute},
	Upload:  Upload{Content: []byte("hello")},
	Point:   Point{1, 2},
	Serial:  Serial{7},
	Label:   Label{"fragile"},
	Degrees: 21,
	Adapter: Adapter{"plug"},
	Stamped: Stamped{Time: time.Date(2024, 3, 9, 12, 0, 0, 5, time.UTC)},
	Counted: Counted{Int: big.NewInt(12)},
	Priced:  Priced{Money{Currency: "GBP"}, "tea"},
	Version: Version{Serial: Serial{3}},
	Number:  "1.50",
	Raw:     stdjson.RawMessage(`{"a": 1}`),
}
