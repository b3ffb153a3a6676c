// Package place spells where in its input an error is: the path to a value, and a line and column.
package place

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unicode"

	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// A Step is a key or an index.
type Step struct {
	Key   string
	Index int
	IsKey bool
	// InKey says that the step leads to a map's key rather than to a value. It has no spelling.
	InKey bool
	// Container is the position of the array or map that the step is taken from.
	Container int
}

// maxPath is the longest path that is spelt whole, give or take a step.
const maxPath = 1024

// Path spells steps as in orders[3].price. An ellipsis stands for the end of
// a long key, and for the middle of a long path, neither of which is ever spelt.
func Path(steps []Step) string {
	path, spelt := appendSteps(nil, steps, maxPath)
	if spelt == len(steps) {
		return string(path)
	}
	path, spelt = appendSteps(path[:0], steps, maxPath/4)
	tail := len(steps)
	for size := 0; tail > spelt && size < maxPath/4; size += len(steps[tail].append(nil)) + len(".") {
		tail--
	}
	if tail > spelt {
		path = append(path, "…"...)
	}
	for _, step := range steps[tail:] {
		path = step.append(path)
	}
	return string(path)
}

// appendSteps spells steps until the path is longer than limit, and returns how many it has spelt.
func appendSteps(path []byte, steps []Step, limit int) ([]byte, int) {
	for n, step := range steps {
		if len(path) > limit {
			return path, n
		}
		path = step.append(path)
	}
	return path, len(steps)
}

// append quotes a key that could be misread: a["b.c"].
func (s Step) append(path []byte) []byte {
	switch {
	case s.InKey:
		return path
	case !s.IsKey:
		return append(strconv.AppendInt(append(path, '['), int64(s.Index), 10), ']')
	case s.Key == "" || len(s.Key) > excerpt.MaxText || strings.ContainsFunc(s.Key, needsQuotes):
		return append(strconv.AppendQuote(append(path, '['), excerpt.Of(s.Key)), ']')
	case len(path) > 0:
		path = append(path, '.')
	}
	return append(path, s.Key...)
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-$@", r)
}

// A Position is a place in UTF-8 text. The zero value is the start.
type Position struct {
	Offset int64
	// Lines counts the line breaks passed, and Columns the characters since the last of them.
	Lines, Columns int
}

// After returns the position that follows text, where text starts at p.
func (p Position) After(text []byte) Position {
	p.Offset += int64(len(text))
	// Counting comes first because it is much faster than a search backwards that finds nothing.
	if lines := bytes.Count(text, []byte{'\n'}); lines > 0 {
		p.Lines += lines
		p.Columns, text = 0, text[bytes.LastIndexByte(text, '\n')+1:]
	}
	p.Columns += countCharacters(text)
	return p
}

// countCharacters counts the bytes that do not continue a character, so text may be split anywhere.
func countCharacters(text []byte) int {
	n := len(text)
	for ; len(text) >= 8; text = text[8:] {
		w := binary.LittleEndian.Uint64(text)
		n -= bits.OnesCount64(w &^ (w << 1) & 0x8080808080808080)
	}
	for _, c := range text {
		if c&0xc0 == 0x80 {
			n--
		}
	}
	return n
}
