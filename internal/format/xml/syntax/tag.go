// Package syntax is the grammar of XML, as encoding/xml reads it in strict mode.
//
// Its functions take a buffer and a position, and return a later position or
// Bad. They do not say what is wrong, nor whether more input would mend it:
// [Checker.Explain] and [Boundary] find that out afterwards.
package syntax

import (
	"encoding/xml"
	"strings"
	"sync/atomic"
	"unicode/utf8"
)

// Bad is returned in place of a position where the input is malformed or cut off.
const Bad = -1

// The classes of a byte in a name (XML 1.0, section 2.3). Their order makes each test one comparison.
const (
	delimiter = iota
	unusual   // a colon, or part of a character beyond ASCII
	follower  // it cannot start a name
	letter
)

var byteClasses = func() (classes [256]uint8) {
	for c := range classes {
		switch {
		case 'a' <= c|0x20 && c|0x20 <= 'z', c == '_':
			classes[c] = letter
		case '0' <= c && c <= '9', c == '-', c == '.':
			classes[c] = follower
		case c == ':', c >= utf8.RuneSelf:
			classes[c] = unusual
		}
	}
	return classes
}()

// Name returns the end of the element or attribute name at i, and the start of
// its local part, which is i if it has no prefix. A byte follows the end.
func Name(b []byte, i int) (local, end int) {
	if uint(i) < uint(len(b)) && byteClasses[b[i]] == letter {
		for end = i + 1; uint(end) < uint(len(b)); end++ {
			if class := byteClasses[b[end]]; class == delimiter {
				return i, end
			} else if class == unusual {
				break
			}
		}
	}
	return qualifiedName(b, i)
}

// qualifiedName splits a prefix off (Namespaces in XML 1.0, section 4). Like encoding/xml, it leaves :a and a: whole.
func qualifiedName(b []byte, i int) (local, end int) {
	end, colon, colons := anyName(b, i)
	switch {
	case end == Bad || colons > 1:
		return i, Bad
	case colon > i && colon < end-1:
		return colon + 1, end
	}
	return i, end
}

// anyName allows any number of colons, and returns the position of the last.
func anyName(b []byte, start int) (end, colon, colons int) {
	for i := start; i < len(b); {
		class, size := byteClasses[b[i]], 1
		switch {
		case class == delimiter && i > start:
			return i, colon, colons
		case b[i] == ':':
			class, colon, colons = letter, i, colons+1
		case class == unusual:
			var r rune
			r, size = utf8.DecodeRune(b[i:])
			class = runeClass(r)
		}
		if class < follower || class == follower && i == start {
			break
		}
		i += size
	}
	return Bad, 0, 0
}

// IsName reports whether s is a name without a colon.
func IsName(s string) bool {
	end, _, colons := anyName([]byte(s+">"), 0)
	return end == len(s) && colons == 0
}

// runeClasses has two bits for each character that a name can have, which are 0 until it is first met.
var runeClasses [1 << 16 / 16]atomic.Uint32

// runeClass asks encoding/xml once about each character, and so needs no copy of the tables of XML 1.0.
func runeClass(r rune) uint8 {
	if r >= utf8.RuneError {
		return unusual
	}
	word, shift := &runeClasses[r/16], r%16*2
	class := word.Load() >> shift & 3
	if class == 0 {
		class = unusual
		if isStandardName(string(r)) {
			class = letter
		} else if isStandardName("a" + string(r)) {
			class = follower
		}
		word.Or(class << shift)
	}
	return uint8(class)
}

func isStandardName(name string) bool {
	_, err := xml.NewDecoder(strings.NewReader("<" + name + ">")).RawToken()
	return err == nil
}

// SkipSpace returns the first position from i on that is not white space (XML 1.0, production 3).
func SkipSpace(b []byte, i int) int {
	const spaces = 1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\r'
	for uint(i) < uint(len(b)) && b[i] <= ' ' && uint64(spaces)>>b[i]&1 != 0 {
		i++
	}
	return i
}

// An Attr has the positions of an attribute's parts.
type Attr struct {
	Name, Local, NameEnd int
	Value, ValueEnd      int
	Escaped              bool // the value needs [AppendText]
}

// Attrs collects the attributes of one tag.
type Attrs struct {
	List []Attr
	// Max bounds the list. A tag with more is Bad, and sets Full.
	Max  int64
	Full bool
}

// TagEnd passes over the rest of a start tag whose name ends at i (XML 1.0, section 3.1). attrs may be nil.
// Like encoding/xml, it needs no space between attributes, and lets a name come twice.
func TagEnd(b []byte, i int, attrs *Attrs) (end int, empty bool) {
	for {
		switch i = SkipSpace(b, i); {
		case i >= len(b):
			return Bad, false
		case b[i] == '>':
			return i + 1, false
		case hasPrefix(b[i:], "/>"):
			return i + 2, true
		}
		local, nameEnd := Name(b, i)
		if nameEnd == Bad {
			return Bad, false
		}
		equals := SkipSpace(b, nameEnd)
		quote := SkipSpace(b, equals+1)
		if quote >= len(b) || b[equals] != '=' || b[quote] != '"' && b[quote] != '\'' {
			return Bad, false
		}
		valueEnd, escaped := characters(b, quote+1, b[quote], false)
		if valueEnd == len(b) || b[valueEnd] != b[quote] {
			return Bad, false
		}
		if attrs != nil {
			attrs.Full = int64(len(attrs.List)) >= attrs.Max
			if attrs.Full {
				return Bad, false
			}
			attrs.List = append(attrs.List, Attr{i, local, nameEnd, quote + 1, valueEnd, escaped})
		}
		i = valueEnd + 1
	}
}

// EndTag passes over the tag at i, if it is the end of an element of that name.
func EndTag(b []byte, i int, name []byte) int {
	nameEnd := i + len("</") + len(name)
	if nameEnd >= len(b) || b[i] != '<' || b[i+1] != '/' || string(b[i+2:nameEnd]) != string(name) {
		return Bad
	}
	if end := SkipSpace(b, nameEnd); end < len(b) && b[end] == '>' {
		return end + 1
	}
	return Bad
}
