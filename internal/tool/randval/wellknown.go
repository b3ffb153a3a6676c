package randval

import (
	"encoding/json"
	"math/big"
	"net"
	"net/netip"
	"reflect"
	"strconv"
	"time"
)

// wellKnown makes the standard types whose kind says too little about their valid values.
func (f *Filler) wellKnown(t reflect.Type) (value any, ok bool) {
	switch t {
	case reflect.TypeFor[time.Time]():
		return f.time(), true
	case reflect.TypeFor[json.Number]():
		return f.number(), true
	case reflect.TypeFor[json.RawMessage]():
		return f.rawMessage(), true
	case reflect.TypeFor[big.Int]():
		n := big.NewInt(int64(f.integer(64)))
		return *n.Lsh(n, pick[uint](f, 0, 0, 70, 1100)), true
	case reflect.TypeFor[netip.Addr]():
		return f.address(), true
	case reflect.TypeFor[net.IP]():
		return net.IP(f.address().AsSlice()), true
	}
	return nil, false
}

func (f *Filler) time() time.Time {
	if f.oneIn(5) {
		return time.Time{}
	}
	year := pick(f, 2, 1969, 1970, 2024, 2038, 9998)
	zone := pick(f, time.UTC, time.UTC, time.FixedZone("", 19800), time.FixedZone("", -8*3600))
	if f.misbehaves() {
		year = pick(f, -1, 10_000)
	}
	nanoseconds := pick(f, 0, 1, 5e8, f.rand.IntN(1e9))
	return time.Date(year, 1, 1, 0, 0, f.rand.IntN(365*24*3600), nanoseconds, zone)
}

func (f *Filler) number() json.Number {
	switch {
	case f.misbehaves():
		return pick[json.Number](f, "01", "1.", "+1", "0x10", "NaN", " 1")
	case f.oneIn(3):
		return pick[json.Number](f, "", "0", "-0", "1.50", "1e999", "-2E-3", "123456789012345678901234567890")
	}
	return json.Number(strconv.FormatInt(int64(f.integer(64)), 10))
}

func (f *Filler) rawMessage() json.RawMessage {
	switch {
	case f.misbehaves():
		return json.RawMessage(pick(f, "", "{", "1 2", "[1,]", "'a'", "\ufeff1"))
	case f.oneIn(6):
		return nil
	}
	return json.RawMessage(pick(f, "null", "true", "-1.0e+2", `"a <b> \u0026 \" c"`, "\"\u2028\"", "[ ]", " {\n\t\"a\" : [1, {}] } "))
}

func (f *Filler) address() netip.Addr {
	last := byte(f.integer(8))
	return pick(f, netip.Addr{}, netip.AddrFrom4([4]byte{192, 0, 2, last}), netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, 15: last}))
}
