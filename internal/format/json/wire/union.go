package wire

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// EncodeVariant writes v, by encode, as an object that starts with the member key: name.
func EncodeVariant(e *Encoder, i int, k *Key, key, name string, v reflect.Value, encode func(*Encoder, int, *Key, reflect.Value) int) int {
	start := e.key(e.call.SendIfDue(i), k)
	e.call.Held++
	// The variant is written where its opening brace can become the comma after
	// the name. Until then spaces stand before it, so that an error finds its path.
	e.call.Buf[start] = '{'
	body := e.String(start+1, &noKey, key)
	e.call.Buf[body-1] = ':'
	body = e.String(body, &noKey, name) - 1
	kept := len(e.names)
	e.names = append(e.names, e.call.Buf[start:body]...)
	for n := start; n < body; n++ {
		e.call.Buf[n] = ' '
	}
	end := encode(e, body, &noKey, v)
	e.call.Held--
	b, opening := e.call.Buf, e.names[kept:]
	e.names = e.names[:kept]
	switch {
	case e.call.Err != nil:
		return end
	case b[body] != '{':
		err := fmt.Errorf("json: the variant %v is not written as an object, so it cannot hold the key %q", v.Type(), key)
		return Fail(e, start, &noKey, kiln.KindUnsupported, v.Type(), err)
	}
	copy(b[start:], opening)
	if b[body+1] == '}' {
		return body + copy(b[body:], "},")
	}
	b[body] = ','
	return end
}

// DropMember takes the members with a key out of the value between start and end, if that is an object.
func DropMember(e *Encoder, start, end int, key string) int {
	if e.call.Err != nil || e.call.Buf[start] != '{' {
		return end
	}
	b := e.call.Buf[:end]
	for i := start + 1; b[i] == '"'; {
		colon := syntax.SkipString(b, i)
		if colon == syntax.Bad {
			break
		}
		mark := syntax.SkipValue(b, colon+1, limit.MaxDepth) // the comma or the brace
		switch {
		case mark == syntax.Bad:
			return len(b)
		case string(syntax.Text(b[i:colon])) != key:
			i = mark + 1
		case b[mark] == ',':
			b = append(b[:i], b[mark+1:]...)
		default:
			// The last member takes the comma before it along, if there is one.
			return len(append(b[:max(i-1, start+1)], b[mark:]...))
		}
	}
	return len(b)
}

// FindMember returns the positions of the first member with a key, and of its
// value, in the object at i. at is negative if there is none.
func FindMember(d *Decoder, i int, key string) (at, value int, isObject bool) {
	if syntax.At(d.buf, i) != '{' {
		return syntax.Bad, 0, false
	}
	at, value = d.searchObject(i, func(at, _ int) bool {
		name, _ := Name(d, at)
		return string(name) == key
	})
	return at, value, true
}

// FindRival returns the value of the first member in the object at i that has a key, and another value than the
// string name, or a negative number. With folded, the key may be in any case that would match a field.
func FindRival(d *Decoder, i int, key, name string, folded bool) int {
	folded = folded && !d.options.CaseSensitive
	_, value := d.searchObject(i, func(at, value int) bool {
		if text, _ := Name(d, at); string(text) != key && !(folded && strings.EqualFold(string(text), key)) {
			return false
		}
		text, isString := Name(d, value)
		return !isString || string(text) != name
	})
	return value
}

// searchObject returns the positions of the first member that matches, and of its value. Both are Bad if there is none.
func (d *Decoder) searchObject(i int, matches func(at, value int) bool) (at, value int) {
	depth := d.call.Depth
	defer func() { d.call.Depth = depth }() // since a match leaves the object open
	at, opened := openObject(d, i)
	for more := opened == Filled; more; at, more = NextMember(d, d.skipRemembering(value)) {
		value = SkipKey(d, at)
		if d.call.Stopped {
			break
		}
		if matches(at, value) {
			return at, value
		}
	}
	return syntax.Bad, syntax.Bad
}

// skipRemembering is skip for a value that may hold further unions, and so be skipped again.
func (d *Decoder) skipRemembering(start int) int {
	c := syntax.At(d.buf, start)
	if c != '{' && c != '[' {
		return d.skip(start)
	}
	if end, ok := d.call.Ends[start]; ok {
		return end
	}
	i, opened := d.open(start, c)
	for more := opened == Filled; more; i, more = d.next(d.skipRemembering(i), c+2) {
		if c == '{' {
			i = SkipKey(d, i)
		}
	}
	d.call.Remember(start, i)
	return i
}

// Name returns the text of the string at i.
func Name(d *Decoder, i int) (text []byte, isString bool) {
	if !IsString(d, i) {
		return nil, false
	}
	text, _, isString = d.stringText(i)
	return text, isString
}
