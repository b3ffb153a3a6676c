package json

import (
	stdjson "encoding/json"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// A tokenState is a Decoder's place among the brackets that Token has returned.
type tokenState struct {
	expect expectation
	outer  []expectation // what was expected when each open bracket was read
}

// An expectation says what may come next.
type expectation uint8

const (
	topValue expectation = iota
	firstElement
	nextElement
	elementComma
	firstKey
	nextKey
	colon
	memberValue
	memberComma
)

// expectations has, for each, encoding/json's words for a byte that is out of
// place, and an input with which its Decoder comes there after some tokens.
var expectations = [...]struct {
	where  string
	lead   string
	tokens int
}{
	topValue:     {"looking for beginning of value", `[]`, 2},
	firstElement: {"looking for beginning of value", `[`, 1},
	nextElement:  {"looking for beginning of value", `["",`, 2},
	elementComma: {"after array element", `[""`, 2},
	firstKey:     {"", `{`, 1},
	nextKey:      {"looking for beginning of object key string", `{"":"",`, 3},
	colon:        {"after object key", `{""`, 2},
	memberValue:  {"looking for beginning of value", `{"":`, 2},
	memberComma:  {"after object key:value pair", `{"":""`, 3},
}

func (s *tokenState) allowsValue() bool { return s.expect <= nextElement || s.expect == memberValue }

func (s *tokenState) endValue() {
	switch s.expect {
	case firstElement, nextElement:
		s.expect = elementComma
	case memberValue:
		s.expect = memberComma
	}
}

// takeSeparator reports whether c is the comma or colon that is due.
func (s *tokenState) takeSeparator(c byte) bool {
	switch {
	case c == ',' && s.expect == elementComma:
		s.expect = nextElement
	case c == ',' && s.expect == memberComma:
		s.expect = nextKey
	case c == ':' && s.expect == colon:
		s.expect = memberValue
	default:
		return false
	}
	return true
}

// takeBracket reports whether c is a bracket that may come now.
func (s *tokenState) takeBracket(c byte) bool {
	switch {
	case c == '[' && s.allowsValue():
		s.outer, s.expect = append(s.outer, s.expect), firstElement
	case c == '{' && s.allowsValue():
		s.outer, s.expect = append(s.outer, s.expect), firstKey
	case c == ']' && (s.expect == firstElement || s.expect == elementComma),
		c == '}' && (s.expect == firstKey || s.expect == memberComma):
		last := len(s.outer) - 1
		s.outer, s.expect = s.outer[:last], s.outer[last]
		s.endValue()
	default:
		return false
	}
	return true
}

// More reports whether the current array or object has another element or member.
func (d *Decoder) More() bool {
	c, err := d.peek()
	return err == nil && (c != ']' && c != '}' || d.readsLines())
}

// Token returns the next bracket, key or scalar.
func (d *Decoder) Token() (stdjson.Token, error) {
	if d.Config.Err != nil {
		return nil, d.Config.Err
	}
	c, err := d.peek()
	for ; err == nil && d.tokens.takeSeparator(c); c, err = d.peek() {
		d.In.Consume(1)
	}
	opens := (c == '[' || c == '{') && d.tokens.allowsValue()
	switch expect := d.tokens.expect; {
	case err != nil:
		return nil, err
	case opens && len(d.tokens.outer) == d.maxDepth():
		why := limit.Depth(d.maxDepth())
		return nil, d.tokenError(&syntax.Error{Kind: kiln.KindLimit, Hint: why})
	case d.tokens.takeBracket(c):
		d.In.Consume(1)
		return stdjson.Delim(c), nil
	case c == '"' && (expect == firstKey || expect == nextKey):
		return d.key()
	case !d.tokens.allowsValue() || c == ']' || c == '}' || c == ',' || c == ':':
		return nil, d.misplaced(c)
	}
	var scalar any
	if err := d.Decode(&scalar); err != nil {
		return nil, err
	}
	return scalar, nil
}

// misplaced returns the error for c, the next unread byte, which may not come now.
func (d *Decoder) misplaced(c byte) error {
	expect := d.tokens.expect
	at := expectations[expect]
	err := &syntax.Error{Message: syntax.Invalid(c, at.where), Sample: at.lead + string([]byte{c}), SampleTokens: at.tokens}
	err.Hint = syntax.HintBetweenTokens(d.In.Unread(), expect == nextElement || expect == nextKey)
	return d.tokenError(err)
}

func (d *Decoder) key() (stdjson.Token, error) {
	if d.Err != nil {
		return nil, d.Err
	}
	var key string
	if _, err := d.DecodeNext(d.Config.Engine.TypeOf(&key), &key); err != nil {
		return nil, err
	}
	d.tokens.expect = colon
	return key, nil
}

// passSeparator goes from where Token has stopped to where a value can start.
func (d *Decoder) passSeparator() error {
	if d.tokens.allowsValue() {
		return nil
	}
	expect, message := d.tokens.expect, "not at beginning of value"
	if expect == elementComma || expect == colon {
		c, err := d.peek()
		if err != nil {
			return err
		}
		if d.tokens.takeSeparator(c) {
			d.In.Consume(1)
			return nil
		}
		message = "expected comma after array element"
		if expect == colon {
			message = "expected colon after object key"
		}
	}
	at := expectations[expect]
	return d.tokenError(&syntax.Error{Message: message, Sample: at.lead + " x", SampleTokens: at.tokens, SampleDecodes: true})
}

// tokenError places an error at the next unread byte.
func (d *Decoder) tokenError(err *syntax.Error) error {
	if err.Kind == 0 {
		err.Kind = kiln.KindSyntax
	}
	return d.Place(&kiln.Error{Kind: err.Kind, Err: err})
}
