package jlexer

import (
	"encoding/json"
	"strconv"

	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

// digits takes a number, or a string that should hold one, and returns its text.
func (r *Lexer) digits(kind TokenKind) (text []byte, ok bool) {
	if kind == TokenString {
		text = r.UnsafeBytes()
		return text, text != nil
	}
	ok = r.take(TokenNumber, "number")
	return r.token(), ok
}

// checkNumber records the error, if any, from converting text.
func (r *Lexer) checkNumber(text []byte, err error) {
	if err != nil {
		r.note(&LexerError{Reason: err.Error(), Offset: r.start, Data: string(text)})
	}
}

func signed[N num.Signed](r *Lexer, kind TokenKind) N {
	text, ok := r.digits(kind)
	if !ok {
		return 0
	}
	n, err := strconv.ParseInt(mem.String(text), 10, 8*mem.SizeOf[N]())
	r.checkNumber(text, err)
	return N(n)
}

func unsigned[N num.Unsigned](r *Lexer, kind TokenKind) N {
	text, ok := r.digits(kind)
	if !ok {
		return 0
	}
	n, err := strconv.ParseUint(mem.String(text), 10, 8*mem.SizeOf[N]())
	r.checkNumber(text, err)
	return N(n)
}

func float[F float32 | float64](r *Lexer, kind TokenKind, parse func([]byte, int) (F, int, num.Status)) F {
	text, ok := r.digits(kind)
	if !ok {
		return 0
	}
	if f, end, status := parse(text, 0); status == num.OK && end == len(text) {
		return f
	}
	// A string may hold what JSON's grammar lacks, such as "+1" or "NaN".
	f, err := strconv.ParseFloat(string(text), 8*mem.SizeOf[F]())
	r.checkNumber(text, err)
	return F(f)
}

// JsonNumber reads a number or a string as its text, or null as none.
func (r *Lexer) JsonNumber() json.Number {
	switch r.CurrentToken() {
	case TokenString:
		return json.Number(r.String())
	case TokenNull:
		r.Skip()
	default:
		if text, ok := r.digits(TokenNumber); ok {
			return json.Number(text)
		}
	}
	return ""
}

// Int reads a number.
func (r *Lexer) Int() int { return signed[int](r, TokenNumber) }

// Int8 reads a number.
func (r *Lexer) Int8() int8 { return signed[int8](r, TokenNumber) }

// Int16 reads a number.
func (r *Lexer) Int16() int16 { return signed[int16](r, TokenNumber) }

// Int32 reads a number.
func (r *Lexer) Int32() int32 { return signed[int32](r, TokenNumber) }

// Int64 reads a number.
func (r *Lexer) Int64() int64 { return signed[int64](r, TokenNumber) }

// Uint reads a number.
func (r *Lexer) Uint() uint { return unsigned[uint](r, TokenNumber) }

// Uint8 reads a number.
func (r *Lexer) Uint8() uint8 { return unsigned[uint8](r, TokenNumber) }

// Uint16 reads a number.
func (r *Lexer) Uint16() uint16 { return unsigned[uint16](r, TokenNumber) }

// Uint32 reads a number.
func (r *Lexer) Uint32() uint32 { return unsigned[uint32](r, TokenNumber) }

// Uint64 reads a number.
func (r *Lexer) Uint64() uint64 { return unsigned[uint64](r, TokenNumber) }

// Float32 reads a number.
func (r *Lexer) Float32() float32 { return float(r, TokenNumber, num.ParseFloat32) }

// Float64 reads a number.
func (r *Lexer) Float64() float64 { return float(r, TokenNumber, num.ParseFloat64) }

// IntStr reads a number in quotes.
func (r *Lexer) IntStr() int { return signed[int](r, TokenString) }

// Int8Str reads a number in quotes.
func (r *Lexer) Int8Str() int8 { return signed[int8](r, TokenString) }

// Int16Str reads a number in quotes.
func (r *Lexer) Int16Str() int16 { return signed[int16](r, TokenString) }

// Int32Str reads a number in quotes.
func (r *Lexer) Int32Str() int32 { return signed[int32](r, TokenString) }

// Int64Str reads a number in quotes.
func (r *Lexer) Int64Str() int64 { return signed[int64](r, TokenString) }

// UintStr reads a number in quotes.
func (r *Lexer) UintStr() uint { return unsigned[uint](r, TokenString) }

// Uint8Str reads a number in quotes.
func (r *Lexer) Uint8Str() uint8 { return unsigned[uint8](r, TokenString) }

// Uint16Str reads a number in quotes.
func (r *Lexer) Uint16Str() uint16 { return unsigned[uint16](r, TokenString) }

// Uint32Str reads a number in quotes.
func (r *Lexer) Uint32Str() uint32 { return unsigned[uint32](r, TokenString) }

// Uint64Str reads a number in quotes.
func (r *Lexer) Uint64Str() uint64 { return unsigned[uint64](r, TokenString) }

// UintptrStr reads a number in quotes.
func (r *Lexer) UintptrStr() uintptr { return unsigned[uintptr](r, TokenString) }

// Float32Str reads a number in quotes.
func (r *Lexer) Float32Str() float32 { return float(r, TokenString, num.ParseFloat32) }

// Float64Str reads a number in quotes.
func (r *Lexer) Float64Str() float64 { return float(r, TokenString, num.ParseFloat64) }
