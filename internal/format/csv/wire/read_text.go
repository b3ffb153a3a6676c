package wire

import (
	"bytes"
	"fmt"

	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/style"
)

// text returns what a cell of text holds, which is valid until the next call.
func (r *Row) text(c *table.Cell) []byte {
	text := r.table.Bytes(c)
	if c.Doubled {
		r.scratch = r.table.Append(r.scratch[:0], c)
		text = r.scratch
	}
	if len(text) > 1 && text[0] == '\'' && !r.options.Verbatim && cell.NeedsEscape(mem.String(text)) {
		return text[1:]
	}
	return text
}

// ColumnText returns the text of any column.
func (r *Row) ColumnText(index int) string {
	if index >= len(r.table.Cells) {
		return ""
	}
	return string(r.text(&r.table.Cells[index]))
}

// String reads a string.
func (r *Row) String(k int, p *string) {
	c := &r.columns[k]
	if !c.gathered || len(r.table.Text) > arena.BlockSize {
		r.loneString(k, p)
		return
	}
	if r.blockLine != r.table.Line {
		r.gather()
	}
	*p = r.block[c.start:c.end]
}

// gather copies the strings of a row into one block, which holds nothing else.
func (r *Row) gather() {
	const stride = 32
	text, out, at := r.table.Text[:cap(r.table.Text)], r.staging, 0
	for _, k := range r.gathered {
		c := &r.columns[k]
		x := &r.lacking
		if c.index < len(r.table.Cells) {
			x = &r.table.Cells[c.index]
		}
		size := x.End - x.Start
		if len(out)-at < size+stride {
			out = append(out, make([]byte, size+stride)...)
			r.staging = out
		}
		// To copy more than is needed is faster than to find out how much that is. out has
		// just been given room for a stride, and text has one if the cell passes this test.
		if size <= stride && len(text)-x.Start >= stride && !x.Doubled && text[x.Start] != '\'' {
			mem.Copy128(out, at, text, x.Start)
			mem.Copy128(out, at+16, text, x.Start+16)
		} else {
			size = copy(out[at:], r.text(x))
		}
		c.start, c.end = at, at+size
		at += size
	}
	r.Charge(at)
	r.block, r.blockLine = string(out[:at]), r.table.Line
}

// loneString reads a string that is not cut from the row's block.
func (r *Row) loneString(k int, p *string) {
	c := r.cell(k)
	if c == nil {
		return
	}
	switch text, field := r.text(c), r.columns[k].Field; {
	case len(text) == 0:
		*p = ""
	case (field.NoCopy || r.options.ZeroCopy) && !field.Intern && !r.options.Transient && !c.Doubled:
		*p = mem.String(text)
	case !r.Charge(len(text)):
	case field.Intern:
		*p = r.arena.Intern(text)
	case r.options.Transient:
		*p = r.arena.Copy(text, 2*(len(r.table.Text)-c.End))
	default:
		*p = r.arena.Copy(text, len(r.table.Text)+r.table.Left())
	}
}

// Bytes reads a slice of bytes, in a format of the kiln tag.
func (r *Row) Bytes(k int, format string, p *[]byte) {
	if data, ok := r.bytes(k, format); ok && r.Charge(len(data)) {
		*p = data
	}
}

// ByteArray is Bytes for an array, given as a slice.
func (r *Row) ByteArray(k int, format string, array []byte) {
	switch data, ok := r.bytes(k, format); {
	case !ok:
	case data == nil:
		clear(array)
	case len(data) != len(array):
		r.refuse(k, fmt.Errorf("has %d bytes, but %v takes %d", len(data), r.columns[k].Type, len(array)))
	default:
		copy(array, data)
	}
}

func (r *Row) bytes(k int, format string) (data []byte, ok bool) {
	if !r.Filled(k) {
		return nil, r.Has(k)
	}
	text, form := r.text(r.cell(k)), style.Bytes(format)
	if form.Plain {
		text = bytes.TrimSpace(text)
	}
	data = make([]byte, form.DecodedLen(len(text)))
	n, err := form.Decode(data, text)
	if err != nil {
		r.refuse(k, fmt.Errorf("holds no bytes: %w", err))
		return nil, false
	}
	return data[:n:n], true
}
