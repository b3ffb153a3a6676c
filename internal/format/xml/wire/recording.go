package wire

import (
	"cmp"
	"encoding/xml"
	"slices"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/xml/syntax"
)

// Rules are the fields of encoding/xml's Decoder that say how sloppy its input may be.
type Rules struct {
	Strict    bool
	AutoClose []string
	Entity    map[string]string
}

// Apply gives the rules to a decoder.
func (r Rules) Apply(d *xml.Decoder) {
	d.Strict, d.AutoClose, d.Entity = r.Strict, r.AutoClose, r.Entity
}

// A Recording holds the balanced tokens of one element, which a Decoder can read in place of XML.
// They are not spelt as XML again, because a TokenReader's names and texts may have no such spelling.
type Recording struct {
	// Source is the input that the tokens were read from, under Rules. A TokenReader has none.
	Source []byte
	Rules  Rules

	// text has a part for each token, which is never empty, so a Decoder's positions tell them apart. That of a
	// start tag is its name, a gap, and a gap for each attribute. Any other is a gap, and a text's or a comment's bytes.
	text    []byte
	entries []entry

	// next is the entry that is to be read, and start the last start tag that was.
	next  int
	start xml.StartElement
}

type entry struct {
	token xml.Token // without the bytes that are in text
	// end is where its part of text ends, and offset how much of Source had been read when it came.
	end, offset int
}

// entrySize is what a token is taken to need beside its bytes and attributes, on any platform.
const entrySize = 96

// AddStart adds a start tag, whose attributes the recording keeps. name is as it was written, with any prefix.
func (r *Recording) AddStart(start xml.StartElement, name []byte, offset int) {
	r.text = append(r.text, name...)
	r.text = append(r.text, make([]byte, 1+len(start.Attr))...)
	r.entries = append(r.entries, entry{start, len(r.text), offset})
}

// Add adds a copy of any other token.
func (r *Recording) Add(token xml.Token, offset int) {
	r.text = append(r.text, 0)
	switch t := token.(type) {
	case xml.CharData:
		r.text, token = append(r.text, t...), xml.CharData(nil)
	case xml.Comment:
		r.text, token = append(r.text, t...), xml.Comment(nil)
	case xml.ProcInst, xml.Directive:
		token = xml.CopyToken(t)
	}
	r.entries = append(r.entries, entry{token, len(r.text), offset})
}

// Weigh returns the bytes of a token's names and texts, and the memory that it takes in a recording.
func Weigh(token xml.Token) (length, memory int64) {
	switch t := token.(type) {
	case xml.StartElement:
		length, memory = int64(len(t.Name.Local)), int64(len(t.Attr))*attrSize
		for _, attr := range t.Attr {
			length += int64(len(attr.Name.Local) + len(attr.Value))
		}
	case xml.EndElement:
		length = int64(len(t.Name.Local))
	case xml.CharData:
		length = int64(len(t))
	case xml.Comment:
		length = int64(len(t))
	case xml.Directive:
		length = int64(len(t))
	case xml.ProcInst:
		length = int64(len(t.Target) + len(t.Inst))
	}
	return length, memory + length + entrySize
}

// Reset empties the recording, and keeps its room unless that is large.
func (r *Recording) Reset() {
	if cap(r.text)+cap(r.entries)*entrySize > call.MaxKept {
		*r = Recording{}
		return
	}
	clear(r.entries)
	*r = Recording{text: r.text[:0], entries: r.entries[:0]}
}

// token returns entry n with its bytes, which is not the first.
func (r *Recording) token(n int) xml.Token {
	switch r.entries[n].token.(type) {
	case xml.CharData:
		return xml.CharData(r.content(n))
	case xml.Comment:
		return xml.Comment(r.content(n))
	}
	return r.entries[n].token
}

func (r *Recording) content(n int) []byte {
	return slices.Clip(r.text[r.entries[n-1].end+1 : r.entries[n].end])
}

// reaching returns the first entry that reaches a position, or else the last.
func (r *Recording) reaching(position int) int {
	n, _ := slices.BinarySearchFunc(r.entries, position, func(e entry, position int) int { return cmp.Compare(e.end, position) })
	return min(n, len(r.entries)-1)
}

// offsetAt returns how much of Source had been read at a position between two tokens.
func (r *Recording) offsetAt(position int) int { return r.entries[r.reaching(position)].offset }

// Locate is [syntax.Locate] for a Decoder's position. It returns an offset in Source, where an attribute has that of its tag.
func (r *Recording) Locate(position int) (steps []place.Step, offset int) {
	n := r.reaching(position)
	at := r.entries[n]
	steps = r.stepsTo(n)
	start, isStart := at.token.(xml.StartElement)
	if !isStart {
		return steps, at.offset
	}
	if fromEnd := at.end - position; fromEnd > 0 && fromEnd <= len(start.Attr) {
		steps = append(steps, place.Step{Key: "@" + syntax.Key(start.Attr[len(start.Attr)-fromEnd].Name.Local), IsKey: true})
	}
	// The tag may have been read ahead, for an end that was made up before it.
	for _, earlier := range slices.Backward(r.entries[:n]) {
		if earlier.offset < at.offset {
			return steps, earlier.offset
		}
	}
	return steps, 0
}

// stepsTo returns the way to the innermost element that is open after entry n, without the outermost.
// Going backwards, it meets each open element and then that one's elder siblings.
func (r *Recording) stepsTo(n int) (steps []place.Step) {
	type level struct {
		name  string
		index int
	}
	var levels []level
	for closed := 0; n > 0; n-- {
		switch t := r.entries[n].token.(type) {
		case xml.EndElement:
			closed++
		case xml.StartElement:
			if closed == 0 {
				levels = append(levels, level{name: t.Name.Local})
				continue
			}
			closed--
			if last := len(levels) - 1; closed == 0 && last >= 0 && levels[last].name == t.Name.Local {
				levels[last].index++
			}
		}
	}
	for _, l := range slices.Backward(levels) {
		steps = syntax.AppendStep(steps, l.name, l.index)
	}
	return steps
}
