package easyjsonrt

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/compat/easyjson/internal/bridge"
	"github.com/kiln/kiln/compat/easyjson/jlexer"
	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/compat/json/easy"
	"github.com/kiln/kiln/internal/compat/json/engine"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// Unmarshal is the body of UnmarshalEasyJSON.
func Unmarshal(l *jlexer.Lexer, pointer any) {
	whole := l.IsStart()
	start, ok := bridge.Begin(l)
	if !ok {
		return
	}
	mode := wire.DecodeMode{Rules: compat.EasyJSON, Call: callUnmarshaler}
	var passed *tolerated
	if l.UseMultipleErrors {
		passed = new(tolerated)
		mode.Hooks, mode.Mismatches = passed, &passed.mismatches
	}
	data := l.Data
	if !whole {
		// Blocks of memory are sized for the input that is left, which for one value of many is too much.
		if end := syntax.SkipValue(data, start, limit.TextDepth); end != syntax.Bad {
			data = data[:end]
		}
	}
	end, err := engine.DecodeIn(easy.Unflagged, data, start, pointer, whole, &decodeOptions, &mode)
	bridge.Place(l, start, min(max(end, start), len(l.Data)))
	if passed != nil {
		passed.giveTo(l, func(f *call.Fault) error { return engine.DescribeIn(easy.Unflagged.TypeOf(pointer), data, start, f) })
	}
	l.AddError(decodingError(l.Data, err))
}

// UnmarshalJSON is the body of UnmarshalJSON.
func UnmarshalJSON(data []byte, pointer any) error {
	mode := wire.DecodeMode{Rules: compat.EasyJSON, Call: callUnmarshaler}
	_, err := engine.DecodeIn(easy.Unflagged, data, syntax.SkipByteOrderMark(data), pointer, true, &decodeOptions, &mode)
	return decodingError(data, err)
}

var decodeOptions = func() wire.DecodeOptions {
	limits, _ := limit.Resolve(kiln.Limits{}, limit.TextDepth) // the defaults are sound
	return wire.DecodeOptions{DecodeOptions: call.DecodeOptions{Limits: limits}, OwnDecodeOptions: wire.OwnDecodeOptions{CaseSensitive: true}}
}()

// tolerated gathers the errors that UseMultipleErrors lets pass.
type tolerated struct {
	mismatches []call.Fault
	ofMethods  []*jlexer.LexerError
}

// giveTo describes only the first mismatches, since each takes a pass over the input.
func (t *tolerated) giveTo(l *jlexer.Lexer, describe func(*call.Fault) error) {
	const maxDescribed = 100
	all := t.ofMethods
	for n, f := range t.mismatches {
		var err *kiln.Error
		if n < maxDescribed {
			errors.As(describe(&f), &err)
		} else {
			err = &kiln.Error{Kind: f.Kind, Offset: int64(f.At), Type: reflect.TypeFor[any](), Err: errors.New("json: unexpected " + f.Found)}
		}
		all = append(all, mismatchError(l.Data, err, true))
	}
	slices.SortStableFunc(all, func(a, b *jlexer.LexerError) int { return cmp.Compare(a.Offset, b.Offset) })
	for _, err := range all {
		bridge.Note(l, err)
	}
}

var lexers = sync.Pool{New: func() any { return new(jlexer.Lexer) }}

// callUnmarshaler calls a hand-written method for the engine, once its value is known to be well formed.
func callUnmarshaler(d *wire.Decoder, i int, hook wire.Hook, pointer any) (end int, err error) {
	var key string
	if hook == wire.ExtraMembers {
		i = wire.StringKey(d, i, &key)
	}
	end = wire.Skip(d, i)
	if wire.Decoding(d).Stopped {
		return end, nil
	}
	passed, _ := wire.DecodingMode(d).Hooks.(*tolerated)
	l := lexers.Get().(*jlexer.Lexer)
	l.Data, l.UseMultipleErrors = wire.Input(d), passed != nil
	bridge.Place(l, i, i)
	if hook == wire.ExtraMembers {
		pointer.(interface{ UnmarshalUnknown(*jlexer.Lexer, string) }).UnmarshalUnknown(l, key)
		return end, takeLexerBack(l, end, "UnmarshalUnknown", passed)
	}
	pointer.(interface{ UnmarshalEasyJSON(*jlexer.Lexer) }).UnmarshalEasyJSON(l)
	return end, takeLexerBack(l, end, "UnmarshalEasyJSON", passed)
}

// takeLexerBack returns a method's fatal error. passed, which is nil without UseMultipleErrors, gets its others.
func takeLexerBack(l *jlexer.Lexer, end int, method string, passed *tolerated) error {
	if at := l.GetPos(); at < end && l.Ok() {
		l.AddError(&jlexer.LexerError{Reason: method + " left a part of its value unread", Offset: at, Data: bridge.Excerpt(l.Data[at:end])})
	}
	if passed != nil {
		passed.ofMethods = append(passed.ofMethods, l.GetNonFatalErrors()...)
	}
	err := l.Error()
	*l = jlexer.Lexer{}
	lexers.Put(l)
	return err
}
