package jlexer

import "github.com/kiln/kiln/compat/easyjson/internal/bridge"

func init() {
	bridge.Begin = func(lexer any) (int, bool) { return lexer.(*Lexer).begin() }
	bridge.Note = func(lexer, err any) { lexer.(*Lexer).note(err.(*LexerError)) }
	bridge.Place = func(lexer any, start, end int) {
		r := lexer.(*Lexer)
		r.start, r.pos = start, end
	}
}

// begin finds the start of the next value, and lets go of its first token if that is held.
func (r *Lexer) begin() (start int, ok bool) {
	switch {
	case !r.Ok():
		return 0, false
	case r.held == TokenUndef:
		return r.seek()
	case r.delim == '{' || r.delim == '[':
		r.depth--
	}
	r.consume()
	return r.start, true
}
