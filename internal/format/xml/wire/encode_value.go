package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/kernel/style"
	"github.com/kiln/kiln/internal/model/schema"
)

// Bool writes true or false.
func (e *Encoder) Bool(i int, k *Key, v bool) int { return e.String(i, k, strconv.FormatBool(v)) }

// Int writes a signed integer.
func (e *Encoder) Int(i int, k *Key, v int64) int {
	i = e.openLeaf(i, k)
	return e.closeLeaf(num.PutInt(e.call.Buf, i, v), k)
}

// Uint writes an unsigned integer.
func (e *Encoder) Uint(i int, k *Key, v uint64) int {
	i = e.openLeaf(i, k)
	return e.closeLeaf(num.PutUint(e.call.Buf, i, v), k)
}

// Float64 writes a float in strconv's shortest 'g' form.
func (e *Encoder) Float64(i int, k *Key, v float64) int {
	i = e.openLeaf(i, k)
	if hasNoExponent(v) {
		return e.closeLeaf(num.PutFloat64(e.call.Buf, i, v), k)
	}
	return e.closeLeaf(len(strconv.AppendFloat(e.call.Buf[:i], v, 'g', -1, 64)), k)
}

// Float32 is Float64 for a float32.
func (e *Encoder) Float32(i int, k *Key, v float32) int {
	i = e.openLeaf(i, k)
	if hasNoExponent(float64(v)) {
		return e.closeLeaf(num.PutFloat32(e.call.Buf, i, v), k)
	}
	return e.closeLeaf(len(strconv.AppendFloat(e.call.Buf[:i], float64(v), 'g', -1, 32)), k)
}

// hasNoExponent reports whether the 'g' form of v is the one that package num writes.
func hasNoExponent(v float64) bool { return 1e-4 <= math.Abs(v) && math.Abs(v) < 1e6 }

// Time writes a time as its MarshalText does, without the allocation.
func (e *Encoder) Time(i int, k *Key, t *time.Time) int {
	var text [num.Room]byte
	n, ok := num.PutTime(text[:], 0, *t)
	if !ok {
		return e.Text(i, k, t)
	}
	i = e.openLeaf(i, k)
	*(*[num.Room]byte)(e.call.Buf[i:]) = text // all of it, for which openLeaf has left room
	return e.closeLeaf(i+n, k)
}

// TimeAs writes a time in a format.
func (e *Encoder) TimeAs(i int, k *Key, format string, t *time.Time) int {
	var count int64
	var err error
	if style.IsCount(format) {
		if count, err = style.Count(format, *t); err == nil {
			return e.Int(i, k, count)
		}
	} else if e.text, err = style.AppendText(e.text[:0], format, *t); err == nil {
		return e.Bytes(i, k, e.text)
	}
	return Fail(e, i, k, kiln.KindUnsupported, reflect.TypeFor[time.Time](), fmt.Errorf("xml: %w", err))
}

// Duration writes a duration as text, such as 1h30m0s.
func (e *Encoder) Duration(i int, k *Key, v time.Duration) int { return e.String(i, k, v.String()) }

// BytesAs writes a slice or an array of any byte type in a format, or as text if that is empty. pointer is its address.
func (e *Encoder) BytesAs(i int, k *Key, format string, pointer any) int {
	return EncodeBytes(e, i, k, format, reflect.ValueOf(pointer).Elem())
}

// EncodeBytes is BytesAs, given the slice or array.
func EncodeBytes(e *Encoder, i int, k *Key, format string, v reflect.Value) int {
	var data []byte
	if v.Kind() == reflect.Slice || v.CanAddr() {
		data = v.Bytes()
	} else {
		data = make([]byte, v.Len())
		for n := range data {
			data[n] = byte(v.Index(n).Uint())
		}
	}
	if format != "" {
		f := style.Bytes(format)
		e.text = slices.Grow(e.text[:0], f.EncodedLen(len(data)))
		data = e.text[:f.Encode(e.text[:cap(e.text)], data)]
	}
	return e.Bytes(i, k, data)
}

// EncodeSimple writes a scalar or bytes by their kind, and fails for anything else.
func EncodeSimple(e *Encoder, i int, k *Key, v reflect.Value) int {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return e.String(i, k, v.String())
	case v.CanInt():
		return e.Int(i, k, v.Int())
	case v.CanUint():
		return e.Uint(i, k, v.Uint())
	case kind == reflect.Bool:
		return e.Bool(i, k, v.Bool())
	case kind == reflect.Float64:
		return e.Float64(i, k, v.Float())
	case kind == reflect.Float32:
		return e.Float32(i, k, float32(v.Float()))
	case (kind == reflect.Slice || kind == reflect.Array) && v.Type().Elem().Kind() == reflect.Uint8:
		return EncodeBytes(e, i, k, "", v)
	}
	return FailUnsupported(e, i, k, v.Type())
}

// needsCare sets the high bit of the first byte of w that is not ASCII, a control, or one of " & ' < >.
// A borrow may mark later bytes too. Each pair of those characters differs in one bit, and so takes one test.
func needsCare(w uint64) uint64 {
	const ones = syntax.Ones
	quoteOrControl := (w ^ 0x02*ones) - 0x21*ones
	ampersandOrApostrophe := ((w | ones) ^ '\''*ones) - ones
	angle := ((w | 0x02*ones) ^ '>'*ones) - ones
	return (w | quoteOrControl | ampersandOrApostrophe | angle) & syntax.Highs
}

// escapes has the replacement of each ASCII character that needs one, as a word whose top byte is its length.
var escapes = func() (table [utf8.RuneSelf]uint64) {
	for c := range table {
		var word [8]byte
		word[7] = byte(copy(word[:], escaped(string(rune(c)))))
		table[c] = binary.LittleEndian.Uint64(word[:])
	}
	return table
}()

// String writes a string, in any mode. A short one is copied and checked as words that may overlap.
func (e *Encoder) String(i int, k *Key, s string) int {
	if !e.fits(i, &k.open) {
		return e.slowString(i, k, s)
	}
	b, n := e.call.Buf, len(s)
	i = k.open.Put(b, i)
	// fits has made room for 16 bytes, and each load lies within s. A longer s always needs care.
	care := uint64(n)
	switch {
	case n > 16:
	case n >= 8:
		head, tail := mem.LoadString64(s, 0), mem.LoadString64(s, n-8)
		mem.Store64(b, i, head)
		mem.Store64(b, i+n-8, tail)
		care = needsCare(head) | needsCare(tail)
	case n >= 4:
		head, tail := mem.LoadString32(s, 0), mem.LoadString32(s, n-4)
		mem.Store32(b, i, head)
		mem.Store32(b, i+n-4, tail)
		care = needsCare(uint64(head) | uint64(tail)<<32)
	case n > 0:
		w := uint64(s[0]) | uint64(s[n>>1])<<8 | uint64(s[n-1])<<16
		mem.Store32(b, i, uint32(w))
		care = needsCare(w | ' '*syntax.Ones&^0xffffff) // padded with spaces
	}
	if care != 0 {
		i = e.escape(i, s)
		return k.close.Put(e.call.Buf, i)
	}
	return k.close.Put(b, i+n)
}

// Bytes is String for bytes.
func (e *Encoder) Bytes(i int, k *Key, text []byte) int { return e.String(i, k, mem.String(text)) }

func (e *Encoder) slowString(i int, k *Key, s string) int {
	switch k.mode {
	case schema.XMLInner:
		return e.put(i, s)
	case schema.XMLComment:
		return e.comment(i, k, s)
	case schema.XMLCDATA:
		return e.cdata(i, s)
	}
	i = e.openSlowLeaf(i, k)
	i = e.escape(i, s)
	return e.closeLeaf(i, k)
}

// escape writes text with references for its special characters, and U+FFFD for those that XML lacks.
func (e *Encoder) escape(i int, s string) int {
	for {
		e.call.Reserve(i, len(s))
		b := e.call.Buf
		plain := copyPlain(b, i, s)
		i, s = i+plain, s[plain:]
		if s == "" {
			return i
		}
		// The slack that Reserve has left takes a replacement.
		size := 1
		if s[0] < utf8.RuneSelf {
			mem.Store64(b, i, escapes[s[0]])
			i += int(escapes[s[0]] >> 56)
		} else if size = allowedRun(s); size > 0 {
			i += copy(b[i:], s[:size])
		} else {
			_, size = utf8.DecodeRuneInString(s)
			i += copy(b[i:], "\uFFFD")
		}
		s = s[size:]
	}
}

// copyPlain copies s to b[i:], which has room for it and a word more, and returns how much of it needs no care.
func copyPlain(b []byte, i int, s string) int {
	n := len(s)
	if n < 8 {
		// Parts that overlap make up the word. The zeros after its end need care, and so stop the count.
		var w uint64
		if n >= 4 {
			w = uint64(mem.LoadString32(s, 0)) | uint64(mem.LoadString32(s, n-4))<<(8*(n-4)&63)
		} else if n > 0 {
			w = uint64(s[0]) | uint64(s[n>>1])<<(8*(n>>1)&63) | uint64(s[n-1])<<(8*(n-1)&63)
		}
		mem.Store64(b, i, w)
		return bits.TrailingZeros64(needsCare(w)) / 8
	}
	for at := 0; ; at = min(at+8, n-8) { // so the last word may overlap the one before
		w := mem.LoadString64(s, at)
		mem.Store64(b, i+at, w)
		if care := needsCare(w); care != 0 || at == n-8 {
			return at + bits.TrailingZeros64(care)/8
		}
	}
}

// allowedRun returns the length of the characters beyond ASCII that s starts with and that XML allows.
func allowedRun(s string) int {
	for at, r := range s {
		if r < utf8.RuneSelf || r >= utf8.RuneError && (!syntax.IsChar(r) || r == utf8.RuneError && !strings.HasPrefix(s[at:], "\uFFFD")) {
			return at
		}
	}
	return len(s)
}

// cdata writes CDATA sections. None can hold its closing mark (XML 1.0, section 2.7), so a new one starts within each.
func (e *Encoder) cdata(i int, s string) int {
	for s != "" {
		end := len(s)
		if at := strings.Index(s, syntax.CDATAClose); at >= 0 {
			end = at + len("]]")
		}
		e.call.Reserve(i, len(syntax.CDATAOpen)+end+len(syntax.CDATAClose))
		out := append(e.call.Buf[:i], syntax.CDATAOpen...)
		out = append(out, s[:end]...)
		out = append(out, syntax.CDATAClose...)
		i, s = len(out), s[end:]
	}
	return i
}

// comment writes a comment, which can neither hold "--" nor end with "-" (XML 1.0, section 2.5).
func (e *Encoder) comment(i int, k *Key, s string) int {
	switch {
	case s == "":
		return i
	case strings.Contains(s, "--"):
		return Fail(e, i, k, kiln.KindUnsupported, nil, errors.New(`xml: comments must not contain "--"`))
	case e.layout.on():
		i = e.newLine(i)
	}
	i = e.putAll(i, syntax.CommentOpen, s)
	if strings.HasSuffix(s, "-") {
		i = e.put(i, " ")
	}
	return e.put(i, syntax.CommentClose)
}
