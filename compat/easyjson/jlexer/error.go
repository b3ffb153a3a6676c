package jlexer

import (
	"bytes"
	"fmt"

	"github.com/kiln/kiln/compat/easyjson/internal/bridge"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// A LexerError says what is wrong with the input, and where.
type LexerError struct {
	Reason string
	Offset int    // in bytes
	Data   string // the input there
}

func (l *LexerError) Error() string {
	return fmt.Sprintf("parse error: %s near offset %d of '%s'", l.Reason, l.Offset, l.Data)
}

// Ok reports whether there has been no fatal error.
func (r *Lexer) Ok() bool { return r.fatal == nil }

// Error returns the first fatal error. For input that ends between tokens, that is io.EOF.
func (r *Lexer) Error() error { return r.fatal }

// AddError makes e the fatal error, unless there is one already.
func (r *Lexer) AddError(e error) {
	if r.Ok() {
		r.fatal = e
	}
}

// AddNonFatalError records e for the latest token. Without UseMultipleErrors it is fatal.
func (r *Lexer) AddNonFatalError(e error) {
	if e != nil {
		r.note(&LexerError{Reason: e.Error(), Offset: r.start, Data: string(r.token())})
	}
}

// GetNonFatalErrors returns the errors that UseMultipleErrors let pass, one at most for each offset.
func (r *Lexer) GetNonFatalErrors() []*LexerError { return r.nonFatal }

// note records an error that need not stop the reading.
func (r *Lexer) note(err *LexerError) {
	switch n := len(r.nonFatal); {
	case !r.UseMultipleErrors:
		r.AddError(err)
	case n == 0 || r.nonFatal[n-1].Offset != err.Offset:
		r.nonFatal = append(r.nonFatal, err)
	}
}

// mismatch deals with a held token that is not what the caller expected.
func (r *Lexer) mismatch(expected string) {
	if !r.Ok() {
		return
	}
	reason, text := "expected "+expected, r.token()
	if r.UseMultipleErrors && r.delim != '}' && r.delim != ']' {
		if text := r.Raw(); r.Ok() {
			r.note(&LexerError{Reason: reason, Offset: r.start, Data: string(text)})
		}
		return
	}
	switch r.held {
	case TokenString:
		text = text[1 : len(text)-1]
	case TokenDelim:
		text = nil
	}
	r.AddError(&LexerError{Reason: reason, Offset: r.pos, Data: bridge.Excerpt(text)})
}

func (r *Lexer) failAt(i int, reason string) {
	r.AddError(&LexerError{Reason: reason, Offset: i, Data: bridge.Excerpt(r.Data[i:])})
}

func (r *Lexer) tooDeep(i int) { r.failAt(i, limit.Depth(maxDepth)) }

// misplaced fails for what stands at i where the separator due, or else a value, should.
func (r *Lexer) misplaced(i int, due byte) {
	where := "looking for beginning of value"
	if due != 0 {
		where = fmt.Sprintf("looking for %q", due)
	}
	afterComma := bytes.HasSuffix(bytes.TrimSpace(r.Data[:i]), []byte(","))
	cause := syntax.Error{Message: syntax.Invalid(r.Data[i], where), Hint: syntax.HintBetweenTokens(r.Data[i:], afterComma)}
	r.failAt(i, "syntax error: "+cause.Error())
}

// malformed fails for the value at i, which a faster check has refused.
func (r *Lexer) malformed(i int) {
	if cause := syntax.Check(r.Data, i, maxDepth-max(r.depth, 0)); cause != nil {
		r.failAt(cause.At, "syntax error: "+cause.Error())
	}
	r.failAt(i, "syntax error")
}
