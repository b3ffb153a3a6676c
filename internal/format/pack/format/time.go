package format

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"time"

	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/kernel/style"
)

// The extensions of MessagePack that are times.
const (
	ExtTimestamp = -1
	ExtMsgpTime  = 5 // tinylib/msgp's own
)

// ZeroTimeIsNull reports whether the zero time is written as null, as go-codec defines for Binc and Simple.
func (f *Format) ZeroTimeIsNull() bool { return f.ID == BincID || f.ID == SimpleID }

// MaxTimeSize is room enough for AppendTime.
const MaxTimeSize = 3 + num.Room

// AppendTime appends a time, to the nanosecond, in the format's standard form.
// The instant is kept whatever becomes of an offset that the form cannot hold exactly.
func (f *Format) AppendTime(dst []byte, t time.Time) []byte {
	switch f.ID {
	case MessagePackID:
		return f.appendTimestamp(dst, t.Unix(), uint64(t.Nanosecond()))
	case CBORID:
		return f.appendCBORTime(dst, t)
	case BincID:
		return f.appendBincTime(dst, t)
	}
	if _, offset := t.Zone(); offset < 0 && offset%60 != 0 { // which UnmarshalBinary misreads
		t = t.UTC()
	}
	var storage [16]byte
	payload, err := t.AppendBinary(storage[:0])
	if err != nil {
		payload, _ = t.UTC().AppendBinary(storage[:0])
	}
	return AppendText(f, dst, TimeLead, payload)
}

// appendTimestamp takes the shortest of the three forms of MessagePack's timestamp extension:
// 32 bits of seconds, 30 of nanoseconds and 34 of seconds, or 32 of nanoseconds and 64 of signed seconds.
func (f *Format) appendTimestamp(dst []byte, seconds int64, nanoseconds uint64) []byte {
	const fixExt4, fixExt8, ext8, tag = 0xd6, 0xd7, 0xc7, 0xff
	switch {
	case seconds>>32 == 0 && nanoseconds == 0:
		return binary.BigEndian.AppendUint32(append(dst, fixExt4, tag), uint32(seconds))
	case seconds>>34 == 0:
		return binary.BigEndian.AppendUint64(append(dst, fixExt8, tag), nanoseconds<<34|uint64(seconds))
	}
	dst = binary.BigEndian.AppendUint32(append(dst, ext8, 12, tag), uint32(nanoseconds))
	return binary.BigEndian.AppendUint64(dst, uint64(seconds))
}

// AppendOldTimestamp appends a timestamp's payload as a string, for the MessagePack that has no extensions.
func (f *Format) AppendOldTimestamp(dst []byte, t time.Time) []byte {
	var storage [15]byte
	ext := f.appendTimestamp(storage[:0], t.Unix(), uint64(t.Nanosecond()))
	h, _ := f.Head(ext, 0)
	return AppendText(f, dst, StringLead, ext[h.Next:])
}

// AppendEpochTime appends a CBOR time as a number of seconds (RFC 8949, section 3.4.2), rounded to the microsecond.
func (f *Format) AppendEpochTime(dst []byte, t time.Time) []byte {
	dst = f.AppendHead(dst, TagLead, TagTimeNumber)
	t = t.Round(time.Microsecond)
	if t.Nanosecond() == 0 {
		return f.AppendInt(dst, t.Unix())
	}
	return f.AppendFloat64(dst, float64(t.Unix())+float64(t.Nanosecond())/1e9)
}

// The keys of an extended time (RFC 9581, section 3).
const (
	secondsKey                                       = 1
	millisecondsKey, microsecondsKey, nanosecondsKey = -3, -6, -9
)

// appendCBORTime uses text (RFC 8949, section 3.4.1), since a float cannot hold nanoseconds, and numbers beyond the year 9999.
func (f *Format) appendCBORTime(dst []byte, t time.Time) []byte {
	if t.Location() != time.UTC {
		if _, offset := t.Zone(); offset%60 != 0 {
			t = t.UTC()
		}
	}
	var text [num.Room]byte
	end, ok := num.PutTime(text[:], 0, t)
	if !ok {
		end, ok = num.PutTime(text[:], 0, t.UTC())
	}
	const timeText = 0xc0 + TagTimeText
	switch {
	case ok:
		// The head takes one byte or two. Both are appended, and its size says how many stay.
		head := f.Strings[end]
		dst = append(dst, timeText, byte(head), byte(head>>8))
		return append(dst[:len(dst)-2+int(head>>24)], text[:end]...)
	case t.Nanosecond() == 0:
		return f.AppendInt(f.AppendHead(dst, TagLead, TagTimeNumber), t.Unix())
	}
	dst = f.AppendHead(f.AppendHead(dst, TagLead, TagExtendedTime), MapLead, 2)
	for _, n := range [...]int64{secondsKey, t.Unix(), nanosecondsKey, int64(t.Nanosecond())} {
		dst = f.AppendInt(dst, n)
	}
	return dst
}

// The flags of a Binc time, and the bits of its offset in minutes.
const (
	hasSeconds, hasNanoseconds, hasZone = 0x80, 0x40, 0x20
	zoneBits                            = 14
)

func (f *Format) appendBincTime(dst []byte, t time.Time) []byte {
	signedWidth := func(n int64) uint8 { return uint8(bits.Len64(uint64(n^n>>63))/8 + 1) }
	start, flags := len(dst), byte(0)
	dst = append(dst, 0, 0) // the lead and the flags, once they are known
	if seconds := t.Unix(); seconds != 0 {
		flags |= hasSeconds | (signedWidth(seconds)-1)<<2
		dst = appendNumber(dst, uint64(seconds), signedWidth(seconds))
	}
	if nanoseconds := int64(t.Nanosecond()); nanoseconds != 0 {
		flags |= hasNanoseconds | (signedWidth(nanoseconds) - 1)
		dst = appendNumber(dst, uint64(nanoseconds), signedWidth(nanoseconds))
	}
	_, offset := t.Zone()
	if minutes := offset / 60; t.Location() != time.UTC && -1<<(zoneBits-1) <= minutes && minutes < 1<<(zoneBits-1) {
		flags |= hasZone
		dst = appendNumber(dst, uint64(minutes)&(1<<zoneBits-1), 2)
	}
	const timeLead = 0x80
	dst[start], dst[start+1] = timeLead+byte(len(dst)-start-1), flags
	return dst
}

var errTimeRange = errors.New("the time is out of range")

// unixTime returns a time in UTC, and refuses what package time would get wrong.
func unixTime(seconds int64, nanoseconds uint64) (time.Time, error) {
	const latest = math.MaxInt64 - 62135596800 // a Time counts seconds from the year 1
	if seconds > latest {
		return time.Time{}, errTimeRange
	}
	if nanoseconds >= 1e9 {
		return time.Time{}, fmt.Errorf("a time has %d nanoseconds", nanoseconds)
	}
	return time.Unix(seconds, int64(nanoseconds)).UTC(), nil
}

// TimeOfNumber returns the time that a number of seconds since 1970 stands for.
func TimeOfNumber(h *Head) (time.Time, error) {
	if h.Kind == Float {
		seconds := math.Floor(h.Float())
		if !(math.Abs(seconds) < 1<<63) { // which NaN fails too
			return time.Time{}, errTimeRange
		}
		nanoseconds := uint64(math.Round((h.Float() - seconds) * 1e9))
		return unixTime(int64(seconds)+int64(nanoseconds/1e9), nanoseconds%1e9)
	}
	n, ok := h.Int64()
	if !ok {
		return time.Time{}, errTimeRange
	}
	return unixTime(n, 0)
}

// CommonTime reads the time at b[i], if it is right and in a form that AppendTime writes for most times.
func (f *Format) CommonTime(b []byte, i int) (t time.Time, end int, ok bool) {
	if i+3 > len(b) { // which covers a tag, a lead and a length
		return t, 0, false
	}
	h, start := Head{Kind: Time}, i+1
	lead := f.Leads[b[i]]
	switch {
	case lead.Class == TimeLead:
	case lead.Class == ExtLead && lead.Width == 0 && f.ID == MessagePackID && int8(b[start]) == ExtTimestamp:
		h.Kind, h.Tag, start = Ext, ExtTimestamp, start+1
	case lead.Class == TagLead && lead.Width == 0 && lead.Value == TagTimeText && f.Leads[b[start]].Class == StringLead:
		h.Kind, lead, start = String, f.Leads[b[start]], start+1
	default:
		return t, 0, false
	}
	size := int(lead.Value)
	if lead.Width == 1 {
		size, start = int(b[start]), start+1
	}
	end = start + size
	if lead.Width > 1 || end > len(b) || h.Kind == String && size < len(time.DateTime) {
		return t, 0, false
	}
	if h.Kind == String {
		if t, last, ok := num.ParseTime(b[:end], start); ok && last == end {
			return withoutLocal(t), end, true
		}
	}
	t, err := f.TimeOfPayload(&h, b[start:end])
	return t, end, err == nil
}

// TimeOfPayload reads the payload of a Time or of a MessagePack extension that is a time,
// a string in RFC 3339, or what MarshalBinary gives.
func (f *Format) TimeOfPayload(h *Head, p []byte) (t time.Time, err error) {
	big := binary.BigEndian
	switch {
	case h.Kind == Time && f.ID == BincID:
		return bincTime(p)
	case h.Kind == Ext && h.Tag == ExtMsgpTime:
		if len(p) == 12 {
			return unixTime(int64(big.Uint64(p)), uint64(big.Uint32(p[8:])))
		}
	case h.Kind == Ext:
		if f.HasTimestampSize(p) {
			return timestamp(p)
		}
	case isBinaryTime(p):
		err = t.UnmarshalBinary(p)
		if err == nil && big.Uint32(p[9:]) >= 1e9 { // it does not check the nanoseconds
			err = errTimeRange
		}
		return withoutLocal(t), err
	case h.Kind == String && len(p) >= len(time.DateTime) && len(p) <= style.MaxText:
		t, end, ok := num.ParseTime(p, 0) // which allocates no zone
		if !ok || end != len(p) {
			err = t.UnmarshalText(p)
		}
		return withoutLocal(t), err
	case f.HasTimestampSize(p):
		return t, fmt.Errorf("%q is no time in RFC 3339; if go-codec wrote it without WriteExt, read it with compat/codec", p)
	case h.Kind == String:
		return t, fmt.Errorf("%s is no time in RFC 3339; for other text, give the field a layout with format=", excerpt.Quote(p))
	}
	return t, fmt.Errorf("no time is written as %v of length %d", h.Kind, len(p))
}

// isBinaryTime reports whether p has the length and the version that MarshalBinary gives. No text starts so.
func isBinaryTime(p []byte) bool { return len(p) == 15 && p[0] == 1 || len(p) == 16 && p[0] == 2 }

// HasTimestampSize reports whether p could be the payload of MessagePack's timestamp.
func (f *Format) HasTimestampSize(p []byte) bool {
	return f.ID == MessagePackID && (len(p) == 4 || len(p) == 8 || len(p) == 12)
}

func timestamp(p []byte) (time.Time, error) {
	big := binary.BigEndian
	switch len(p) {
	case 4:
		return unixTime(int64(big.Uint32(p)), 0)
	case 8:
		return unixTime(int64(big.Uint64(p)&(1<<34-1)), big.Uint64(p)>>34)
	}
	return unixTime(int64(big.Uint64(p[4:])), uint64(big.Uint32(p)))
}

// withoutLocal keeps a result from depending on the machine's zone, which package time uses if its offset matches.
func withoutLocal(t time.Time) time.Time {
	_, offset := t.Zone()
	switch {
	case offset == 0:
		return t.UTC()
	case t.Location() == time.Local:
		return t.In(num.Zone(offset))
	}
	return t
}

var errLength = errors.New("a time's length does not match its flags")

// bincTime reads a byte of flags, which also has the widths, and then the parts that the flags announce.
func bincTime(p []byte) (time.Time, error) {
	if len(p) == 0 {
		return time.Time{}, errLength
	}
	flags := p[0]
	var parts [3]uint64
	widths, at := [3]uint8{flags>>2&7 + 1, flags&3 + 1, 2}, 1
	for n, has := range [3]byte{hasSeconds, hasNanoseconds, hasZone} {
		if flags&has == 0 {
			continue
		}
		var flaw Flaw
		if parts[n], at, flaw = number(p, at, widths[n]); flaw != NoFlaw {
			return time.Time{}, errLength
		}
	}
	if at != len(p) {
		return time.Time{}, errLength
	}
	extend := func(n uint64, bits uint8) int64 { return int64(n<<(64-bits)) >> (64 - bits) }
	t, err := unixTime(extend(parts[0], 8*widths[0]), parts[1])
	if minutes := extend(parts[2], zoneBits); minutes != 0 && err == nil {
		t = t.In(num.Zone(int(minutes) * 60))
	}
	return t, err
}

// ExtendedTime reads the content of a TagExtendedTime at b[i]. It reports false
// for one that has more than whole seconds and a decimal fraction.
func (f *Format) ExtendedTime(b []byte, i int) (t time.Time, end int, ok bool) {
	h, flaw := f.Head(b, i)
	if flaw != NoFlaw || h.Kind != Map || h.Value < 1 || h.Value > 2 {
		return t, 0, false
	}
	var items [4]int64 // keys and values, in the order of a canonical encoding
	for n := range 2 * h.Value {
		if h, flaw = f.Head(b, h.Next); flaw != NoFlaw {
			return t, 0, false
		}
		if items[n], ok = h.Int64(); !ok {
			return t, 0, false
		}
	}
	if items[2] == secondsKey {
		items = [4]int64{items[2], items[3], items[0], items[1]}
	}
	unit, known := map[int64]uint64{0: 0, millisecondsKey: 1e6, microsecondsKey: 1e3, nanosecondsKey: 1}[items[2]]
	if items[0] != secondsKey || !known || uint64(items[3]) >= 1e9 || items[2] == 0 && items[3] != 0 {
		return t, 0, false
	}
	t, err := unixTime(items[1], uint64(items[3])*unit)
	return t, h.Next, err == nil
}
