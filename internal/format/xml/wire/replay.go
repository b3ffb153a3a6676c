package wire

import (
	"encoding/xml"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/xml/syntax"
)

// This file has a Decoder read a [Recording]. Each start tag is then in d.start, and d.empty
// stays set, which turns Next and text away from the bytes at no cost to those who read XML.

// NewReplay is [NewDecoder] for a recording, whose first tag has made its declarations already.
func NewReplay(r *Recording, context *Context, engine DecodeEngine, options *call.DecodeOptions) (d *Decoder, next int) {
	d = newDecoder(r.text, context, engine, options)
	d.recording, d.empty, r.next = r, true, 1
	first := r.entries[0]
	d.openRecorded(first.token.(xml.StartElement), 0, first.end)
	return d, first.end
}

// openRecorded puts the start tag between two positions at hand.
func (d *Decoder) openRecorded(start xml.StartElement, i, end int) {
	nameEnd := end - len(start.Attr) - 1
	d.open = append(d.open, Name{i, max(i, nameEnd-len(start.Name.Local)), nameEnd})
	d.recording.start = start
	d.start = &d.recording.start
}

// passRecorded passes the token at i, and returns its entry.
func (d *Decoder) passRecorded(i int) *entry {
	r := d.recording
	e := &r.entries[r.next]
	r.next++
	switch t := e.token.(type) {
	case xml.StartElement:
		d.openRecorded(t, i, e.end)
		d.ns.DeclareToken(t, d.outer+len(d.open))
	case xml.EndElement:
		d.closedAt = i
		d.pop()
	}
	return e
}

// nextRecorded is Next.
func (d *Decoder) nextRecorded(i int, keep Keep) (next int, more bool) {
	for !d.call.Stopped {
		e := d.passRecorded(i)
		switch e.token.(type) {
		case xml.StartElement:
			return e.end, true
		case xml.EndElement:
			return e.end, false
		case xml.CharData:
			if keep&KeepText != 0 {
				d.keepRecorded(&d.kept, i, e.end)
			}
		case xml.Comment:
			if keep&KeepComments != 0 {
				d.keepRecorded(&d.comments, i, e.end)
			}
		}
		i = e.end
	}
	return d.call.End, false
}

func (d *Decoder) keepRecorded(space *[]byte, i, end int) {
	if d.makeRoom(space, i, end) {
		*space = append(*space, d.src[i+1:end]...)
	}
}

// recordedInner returns the input of the element that has just ended, whose content began at start.
// It is nil if no byte was read for that element after its start tag, as for <a/>.
func (d *Decoder) recordedInner(start int) []byte {
	r := d.recording
	from := r.offsetAt(start)
	if d.inners == 0 && from == r.entries[r.next-1].offset {
		return nil
	}
	return r.Source[from:r.offsetAt(d.closedAt)]
}

// onlySpaceLeft reports whether the innermost element ends after white space at most.
func (r *Recording) onlySpaceLeft() bool {
	for n := r.next; ; n++ {
		switch t := r.token(n).(type) {
		case xml.EndElement:
			return true
		case xml.CharData:
			if syntax.SkipSpace(t, 0) < len(t) {
				return false
			}
		default:
			return false
		}
	}
}

// recordedToken is Token.
func (c *Cursor) recordedToken() xml.Token {
	token := c.d.recording.token(c.d.recording.next)
	c.i = c.d.passRecorded(c.i).end
	return token
}
