package jwriter

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/kiln/kiln/internal/kernel/num"
)

func (w *Writer) signed(n int64)    { w.advance(num.PutInt(w.room(num.Room), 0, n)) }
func (w *Writer) unsigned(n uint64) { w.advance(num.PutUint(w.room(num.Room), 0, n)) }

// float spells f as strconv's 'g' does, which between these bounds is as Kiln does.
func (w *Writer) float(f float64, bits int) {
	const leastPlain, leastWithExponent = 1e-4, 1e6
	room := w.room(num.Room)
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		w.fail(&json.UnsupportedValueError{Str: strconv.FormatFloat(f, 'g', -1, bits)})
	case size < leastPlain || size >= leastWithExponent:
		w.Buffer.Buf = strconv.AppendFloat(w.Buffer.Buf, f, 'g', -1, bits)
	case bits == 32:
		w.advance(num.PutFloat32(room, 0, float32(f)))
	default:
		w.advance(num.PutFloat64(room, 0, f))
	}
}

func quoted[N any](w *Writer, write func(*Writer, N), n N) {
	w.RawByte('"')
	write(w, n)
	w.RawByte('"')
}

// Int writes a number.
func (w *Writer) Int(n int) { w.signed(int64(n)) }

// Int8 writes a number.
func (w *Writer) Int8(n int8) { w.signed(int64(n)) }

// Int16 writes a number.
func (w *Writer) Int16(n int16) { w.signed(int64(n)) }

// Int32 writes a number.
func (w *Writer) Int32(n int32) { w.signed(int64(n)) }

// Int64 writes a number.
func (w *Writer) Int64(n int64) { w.signed(n) }

// Uint writes a number.
func (w *Writer) Uint(n uint) { w.unsigned(uint64(n)) }

// Uint8 writes a number.
func (w *Writer) Uint8(n uint8) { w.unsigned(uint64(n)) }

// Uint16 writes a number.
func (w *Writer) Uint16(n uint16) { w.unsigned(uint64(n)) }

// Uint32 writes a number.
func (w *Writer) Uint32(n uint32) { w.unsigned(uint64(n)) }

// Uint64 writes a number.
func (w *Writer) Uint64(n uint64) { w.unsigned(n) }

// Float32 writes a number. NaN and the infinities are errors.
func (w *Writer) Float32(n float32) { w.float(float64(n), 32) }

// Float64 writes a number. NaN and the infinities are errors.
func (w *Writer) Float64(n float64) { w.float(n, 64) }

// IntStr writes a number in quotes.
func (w *Writer) IntStr(n int) { quoted(w, (*Writer).Int, n) }

// Int8Str writes a number in quotes.
func (w *Writer) Int8Str(n int8) { quoted(w, (*Writer).Int8, n) }

// Int16Str writes a number in quotes.
func (w *Writer) Int16Str(n int16) { quoted(w, (*Writer).Int16, n) }

// Int32Str writes a number in quotes.
func (w *Writer) Int32Str(n int32) { quoted(w, (*Writer).Int32, n) }

// Int64Str writes a number in quotes.
func (w *Writer) Int64Str(n int64) { quoted(w, (*Writer).Int64, n) }

// UintStr writes a number in quotes.
func (w *Writer) UintStr(n uint) { quoted(w, (*Writer).Uint, n) }

// Uint8Str writes a number in quotes.
func (w *Writer) Uint8Str(n uint8) { quoted(w, (*Writer).Uint8, n) }

// Uint16Str writes a number in quotes.
func (w *Writer) Uint16Str(n uint16) { quoted(w, (*Writer).Uint16, n) }

// Uint32Str writes a number in quotes.
func (w *Writer) Uint32Str(n uint32) { quoted(w, (*Writer).Uint32, n) }

// Uint64Str writes a number in quotes.
func (w *Writer) Uint64Str(n uint64) { quoted(w, (*Writer).Uint64, n) }

// Float32Str writes a number in quotes.
func (w *Writer) Float32Str(n float32) { quoted(w, (*Writer).Float32, n) }

// Float64Str writes a number in quotes.
func (w *Writer) Float64Str(n float64) { quoted(w, (*Writer).Float64, n) }

// UintptrStr writes a number in quotes.
func (w *Writer) UintptrStr(n uintptr) { w.Uint64Str(uint64(n)) }
