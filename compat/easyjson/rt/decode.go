package easyjsonrt

import (
	"cmp"
	"slices"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/compat/easyjson/internal/bridge"
	"github.com/kiln/kiln/compat/easyjson/jlexer"
	"github.com/kiln/kiln/internal/compat/json/easy"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// Unmarshal is the body of UnmarshalEasyJSON.
func Unmarshal(l *jlexer.Lexer, pointer any) {
	options := easy.DecodeOptions{Whole: l.IsStart(), Hooks: unmarshalers{}}
	start, ok := bridge.Begin(l)
	if !ok {
		return
	}
	var passed *tolerated
	if l.UseMultipleErrors {
		passed = new(tolerated)
		options.Hooks, options.Mismatches = unmarshalers{passed}, &passed.mismatches
	}
	data := l.Data
	if !options.Whole {
		// Blocks of memory are sized for the input that is left, which for one value of many is too much.
		if end := syntax.SkipValue(data, start, limit.TextDepth); end != syntax.Bad {
			data = data[:end]
		}
	}
	end, err := easy.Decode(data, start, pointer, options)
	bridge.Place(l, start, min(max(end, start), len(l.Data)))
	if passed != nil {
		passed.giveTo(l)
	}
	l.AddError(decodingError(l.Data, err))
}

// UnmarshalJSON is the body of UnmarshalJSON.
func UnmarshalJSON(data []byte, pointer any) error {
	_, err := easy.Decode(data, syntax.SkipByteOrderMark(data), pointer, easy.DecodeOptions{Whole: true, Hooks: unmarshalers{}})
	return decodingError(data, err)
}

// tolerated gathers the errors that UseMultipleErrors lets pass.
type tolerated struct {
	mismatches []*kiln.Error
	ofMethods  []*jlexer.LexerError
}

func (t *tolerated) giveTo(l *jlexer.Lexer) {
	all := t.ofMethods
	for _, err := range t.mismatches {
		all = append(all, mismatchError(l.Data, err, true))
	}
	slices.SortStableFunc(all, func(a, b *jlexer.LexerError) int { return cmp.Compare(a.Offset, b.Offset) })
	for _, err := range all {
		bridge.Note(l, err)
	}
}

// unmarshalers calls hand-written methods for the engine.
type unmarshalers struct {
	passed *tolerated // nil without UseMultipleErrors
}

func (u unmarshalers) Unmarshal(data []byte, start, end int, pointer any) error {
	l := u.lend(data, start)
	pointer.(interface{ UnmarshalEasyJSON(*jlexer.Lexer) }).UnmarshalEasyJSON(l)
	return u.takeBack(l, end, "UnmarshalEasyJSON")
}

func (u unmarshalers) UnmarshalUnknown(data []byte, start, end int, pointer any, key string) error {
	l := u.lend(data, start)
	pointer.(interface{ UnmarshalUnknown(*jlexer.Lexer, string) }).UnmarshalUnknown(l, key)
	return u.takeBack(l, end, "UnmarshalUnknown")
}

var lexers = sync.Pool{New: func() any { return new(jlexer.Lexer) }}

func (u unmarshalers) lend(data []byte, start int) *jlexer.Lexer {
	l := lexers.Get().(*jlexer.Lexer)
	l.Data, l.UseMultipleErrors = data, u.passed != nil
	bridge.Place(l, start, start)
	return l
}

func (u unmarshalers) takeBack(l *jlexer.Lexer, end int, method string) error {
	if at := l.GetPos(); at < end && l.Ok() {
		l.AddError(&jlexer.LexerError{Reason: method + " left a part of its value unread", Offset: at, Data: bridge.Excerpt(l.Data[at:end])})
	}
	if u.passed != nil {
		u.passed.ofMethods = append(u.passed.ofMethods, l.GetNonFatalErrors()...)
	}
	err := l.Error()
	*l = jlexer.Lexer{}
	lexers.Put(l)
	return err
}
