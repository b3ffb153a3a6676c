package wire

import (
	"errors"
	"fmt"
	"reflect"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file holds the slow paths for the rules in which encoding/json/v2 departs from encoding/json.

// notScalar is Mismatch for the scalar at p.
func notScalar[T any](d *Decoder, i int, p *T) int {
	if d.mode.Rules.ZeroesOnNull && d.IsNull(i) {
		*p = *new(T)
	}
	return d.Mismatch(i)
}

// unlessStopped returns end, unless a fault has ended the call.
func (d *Decoder) unlessStopped(end int) int {
	if d.call.Stopped {
		return d.call.End
	}
	return end
}

// Merges reports whether each value must be decoded over the one that its key has, in a map of some length.
func Merges(d *Decoder, length int) bool {
	return d.mode.Rules.MergesRepeats && (length > 0 || !d.options.RejectDuplicateKeys)
}

// CheckLength returns end, after noting the array at start if it must have length elements and has not.
func CheckLength(d *Decoder, start, end, found, length int) int {
	if found == length || !d.mode.Rules.ExactArrays {
		return end
	}
	d.call.Refuse(start, fmt.Errorf("the array has %d elements, but must have %d", found, length))
	return d.unlessStopped(end)
}

// strictQuoted is Quoted under Rules.StrictText, where v is a number or a pointer to one.
func (d *Decoder) strictQuoted(i int, v reflect.Value) int {
	if d.IsNull(i) {
		v.SetZero()
	}
	text, end, ok := d.stringText(i)
	if !ok {
		return end
	}
	if v.Kind() == reflect.Pointer && v.IsNil() {
		if !d.call.Allow(i, int(v.Type().Elem().Size())) {
			return d.call.End
		}
		v.Set(reflect.New(v.Type().Elem()))
	}
	switch v = reflect.Indirect(v); {
	case !syntax.IsNumber(text):
	case v.Type() == numberType:
		d.call.Spend(len(text))
		v.SetString(string(text))
		return end
	case setNumber(v, text):
		return end
	}
	return BadNumber(d, i, end)
}

// foldsLoosely reports whether a key that no field has exactly must be given to findLoosely.
func (t *keyTable) foldsLoosely(rules *schema.Rules, caseSensitive bool) bool {
	return rules.IgnoresDelimiters && (!caseSensitive || t.casings != nil)
}

func (d *Decoder) foldsLoosely(t *keyTable) bool {
	return t.foldsLoosely(d.mode.Rules, d.options.CaseSensitive)
}

// ambiguousField is what findLoosely returns for a key that several fields would take.
const ambiguousField = unsureField - 1

// findLoosely is find under Rules.IgnoresDelimiters.
func (t *keyTable) findLoosely(name []byte, hash uint64, fold folding) int {
	found := t.find(name, hash, foldNone)
	if found != unknownField {
		return found
	}
	for field, candidate := range t.names {
		if !t.folds(field, fold) || !equalLoosely(name, candidate) && !t.hasAlias(field, name, equalLoosely) {
			continue
		}
		if found != unknownField {
			return ambiguousField
		}
		found = field
	}
	return found
}

// equalLoosely reports whether two names differ only in case, hyphens and underscores.
func equalLoosely(a, b []byte) bool {
	for {
		var x, y rune
		x, a = nextLetter(a)
		y, b = nextLetter(b)
		if x != y || x < 0 {
			return x == y
		}
	}
}

// nextLetter returns the folded form of a name's first character that is no delimiter, or -1.
func nextLetter(name []byte) (letter rune, rest []byte) {
	for n, c := range name {
		switch {
		case c == '-' || c == '_':
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRune(name[n:])
			return leastFold(r), name[n+size:]
		case 'a' <= c && c <= 'z':
			return rune(c - 'a' + 'A'), name[n+1:]
		default:
			return rune(c), name[n+1:]
		}
	}
	return -1, nil
}

func (d *Decoder) stopAtAmbiguous(key, value int, name []byte) int {
	err := errors.New("the key " + excerpt.Quote(name) + " matches several fields, and none exactly")
	return d.call.Stop(call.Fault{Kind: kiln.KindTypeMismatch, At: key, Value: value, Err: err})
}
