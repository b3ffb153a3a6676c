// Package jlexer reads JSON token by token, for UnmarshalEasyJSON methods.
// It has the API of github.com/mailru/easyjson/jlexer.
package jlexer

import (
	"io"

	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// A TokenKind is a class of tokens.
type TokenKind byte

const (
	TokenUndef  TokenKind = iota // no token
	TokenDelim                   // one of { } [ ]
	TokenString                  // a string
	TokenNumber                  // a number
	TokenBool                    // true or false
	TokenNull                    // null
)

const maxDepth = limit.TextDepth

// A Lexer reads the tokens of Data. After a fatal error every read gives a zero
// value and every loop on IsDelim ends, so callers need check only once, with Error.
type Lexer struct {
	Data []byte
	// UseMultipleErrors makes a value of the wrong type no fatal error.
	// The value is skipped, and the error kept for GetNonFatalErrors.
	UseMultipleErrors bool

	start, pos int       // the bounds of the latest token
	held       TokenKind // its kind, until it is consumed
	delim      byte      // its byte, while a TokenDelim is held
	separator  byte      // the comma or colon that must come next, if any
	justOpened bool      // whether the array or object is empty so far
	depth      int       // the arrays and objects that are open

	fatal    error
	nonFatal []*LexerError
}

// FetchToken scans the next token. One that was held is dropped.
func (r *Lexer) FetchToken() {
	r.consume()
	i, ok := r.seek()
	if !ok {
		return
	}
	kind, end := TokenDelim, i+1
	switch c := r.Data[i]; c {
	case '{', '[':
		r.depth++
		if r.depth > maxDepth {
			r.tooDeep(i)
			return
		}
		r.delim, r.justOpened = c, true
	case '}', ']':
		r.delim, r.depth = c, r.depth-1
	case '"':
		kind, end = TokenString, syntax.SkipString(r.Data, i)
	case 'n':
		kind, end = TokenNull, r.skipWord(i)
	case 't', 'f':
		kind, end = TokenBool, r.skipWord(i)
	default:
		kind, end = TokenNumber, r.skipWord(i)
	}
	if end == syntax.Bad {
		r.malformed(i)
		return
	}
	r.held, r.pos = kind, end
}

// seek goes to the start of the next token, over the separator that is due.
func (r *Lexer) seek() (i int, ok bool) {
	if r.pos == 0 {
		r.pos = syntax.SkipByteOrderMark(r.Data)
	}
	i = syntax.SkipSpace(r.Data, r.pos)
	due := r.separator
	mayClose := r.justOpened || due == ','
	if due != 0 && syntax.At(r.Data, i) == due {
		i, due, mayClose = syntax.SkipSpace(r.Data, i+1), 0, false
	}
	if i >= len(r.Data) {
		r.start, r.pos = len(r.Data), len(r.Data)
		r.AddError(io.EOF)
		return i, false
	}
	r.start, r.pos, r.separator = i, i, 0
	if closes := r.Data[i] == '}' || r.Data[i] == ']'; closes && !mayClose || !closes && due != 0 {
		r.misplaced(i, due)
		return i, false
	}
	return i, true
}

// skipWord returns the end of the number or literal at i, or Bad if it is none or runs on.
func (r *Lexer) skipWord(i int) int {
	end := syntax.SkipValue(r.Data, i, 0)
	if end == syntax.Bad || end == len(r.Data) || syntax.IsSpace(r.Data[end]) {
		return end
	}
	switch r.Data[end] {
	case ',', ':', '[', ']', '{', '}':
		return end
	}
	return syntax.Bad
}

func (r *Lexer) token() []byte { return r.Data[min(r.start, len(r.Data)):min(r.pos, len(r.Data))] }

func (r *Lexer) consume() { r.held, r.delim = TokenUndef, 0 }

// take consumes the next token, which must be of a kind.
func (r *Lexer) take(kind TokenKind, name string) bool {
	if r.CurrentToken() != kind {
		r.mismatch(name)
		return false
	}
	r.consume()
	return true
}

// CurrentToken returns the kind of the next token, or TokenUndef after a fatal error.
func (r *Lexer) CurrentToken() TokenKind {
	if r.fatal != nil {
		return TokenUndef
	}
	if r.held == TokenUndef {
		r.FetchToken()
	}
	return r.held
}

// WantComma says that a comma comes next, unless the array or object ends.
func (r *Lexer) WantComma() { r.separator, r.justOpened = ',', false }

// WantColon says that a colon comes next.
func (r *Lexer) WantColon() { r.separator, r.justOpened = ':', false }

// IsDelim reports whether the next token is the bracket c. It is also true after a fatal error.
func (r *Lexer) IsDelim(c byte) bool { return r.CurrentToken() == TokenUndef || r.delim == c }

// Delim consumes the bracket c.
func (r *Lexer) Delim(c byte) {
	if r.IsDelim(c) {
		r.consume()
		return
	}
	r.mismatch(string(rune(c)))
	if r.Ok() && (c == '{' || c == '[') {
		// The caller goes on to look for the end, and finds what was skipped to be empty.
		r.held, r.delim = TokenDelim, c+('}'-'{')
	}
}

// IsNull reports whether the next token is null.
func (r *Lexer) IsNull() bool { return r.CurrentToken() == TokenNull }

// Null consumes null.
func (r *Lexer) Null() { r.take(TokenNull, "null") }

// Skip consumes one token of any kind.
func (r *Lexer) Skip() {
	r.CurrentToken()
	r.consume()
}

// SkipRecursive consumes one value of any kind, and checks its syntax.
func (r *Lexer) SkipRecursive() {
	if r.CurrentToken() == TokenDelim && (r.delim == '{' || r.delim == '[') {
		r.depth--
		if end := syntax.SkipValue(r.Data, r.start, maxDepth-r.depth); end != syntax.Bad {
			r.pos = end
		} else {
			r.malformed(r.start)
		}
	}
	r.consume()
}

// Raw consumes one value, and returns its text as a part of Data.
func (r *Lexer) Raw() []byte {
	r.SkipRecursive()
	if !r.Ok() {
		return nil
	}
	return r.Data[r.start:r.pos:r.pos]
}

// IsStart reports whether nothing has been read.
func (r *Lexer) IsStart() bool { return r.pos == 0 }

// GetPos returns the number of bytes read.
func (r *Lexer) GetPos() int { return r.pos }

// Consumed checks that nothing but white space is left.
func (r *Lexer) Consumed() {
	if !r.Ok() {
		return
	}
	if r.pos = syntax.SkipSpace(r.Data, r.pos); r.pos < len(r.Data) {
		r.failAt(r.pos, syntax.Invalid(r.Data[r.pos], "after top-level value"))
	}
}
