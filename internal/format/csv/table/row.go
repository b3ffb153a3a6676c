package table

import (
	"bytes"
	"unicode/utf8"

	"github.com/kiln/kiln"
)

// A Row is a line of text, or several where a quoted cell has line breaks, cut into cells.
type Row struct {
	// Text has no line break at its end. It is valid until the reader reads on.
	Text  []byte
	Cells []Cell
	// Line counts from 1, and Offset from 0.
	Line   int
	Offset int64

	size     int       // of the row in the input, with its line break
	breaks   bool      // a cell may have a line break
	nonASCII bool      // there may be bytes beyond ASCII
	quotings []quoting // working space
}

// A Cell is a part of its row's Text, inside any quotes.
type Cell struct {
	Start, End int
	Quoted     bool
	// Doubled says that it has quotes of its own, each written twice unless they are lazy.
	Doubled bool
}

// Bytes returns the text of a cell, with any quotes still doubled.
func (r *Row) Bytes(c *Cell) []byte { return r.Text[c.Start:c.End] }

// Trimmed returns the Bytes of the cell in a column, without the white space around them.
func (r *Row) Trimmed(column int) []byte { return bytes.TrimSpace(r.Bytes(&r.Cells[column])) }

// Append appends the text of a cell, with its doubled quotes made single (RFC 4180, section 2.7).
func (r *Row) Append(dst []byte, c *Cell) []byte {
	text := r.Bytes(c)
	for c.Doubled {
		quote := bytes.IndexByte(text, '"')
		if quote < 0 {
			break
		}
		dst = append(dst, text[:quote+1]...)
		text = bytes.TrimPrefix(text[quote+1:], []byte(`"`)) // a stray one stands alone
	}
	return append(dst, text...)
}

// IsBlank reports whether a cell is empty, or is white space without quotes.
func (r *Row) IsBlank(c *Cell) bool {
	if c.Start == c.End {
		return true
	}
	first := r.Text[c.Start]
	return (first <= ' ' || first >= utf8.RuneSelf) && !c.Quoted && len(bytes.TrimSpace(r.Bytes(c))) == 0
}

// allBlank reports whether all cells from some index on are blank.
func (r *Row) allBlank(from int) bool {
	for i := from; i < len(r.Cells); i++ {
		if !r.IsBlank(&r.Cells[i]) {
			return false
		}
	}
	return true
}

// Place gives an error the position of Text[at].
func (r *Row) Place(err *kiln.Error, at int) *kiln.Error {
	before := r.Text[:at]
	err.Line, err.Offset = r.Line+countBreaks(before), r.Offset+int64(at)
	err.Column = 1 + utf8.RuneCount(before[bytes.LastIndexAny(before, "\r\n")+1:])
	return err
}

func countBreaks(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// isPadded reports whether a space follows each separator.
func (r *Row) isPadded(separator byte) bool {
	if separator == ' ' {
		return false
	}
	padded := false
	for _, c := range r.Cells[1:] {
		at := c.Start
		if c.Quoted {
			at -= len(` "`)
		} else if c.Start == c.End {
			continue
		}
		if padded = r.Text[at] == ' '; !padded {
			break
		}
	}
	return padded
}

// trim drops the spaces around the cells that have no quotes.
func (r *Row) trim() {
	for i := range r.Cells {
		c := &r.Cells[i]
		for !c.Quoted && c.Start < c.End && r.Text[c.Start] == ' ' {
			c.Start++
		}
		for !c.Quoted && c.Start < c.End && r.Text[c.End-1] == ' ' {
			c.End--
		}
	}
}

// bareQuote returns the position of a quote in a cell that is not quoted, or -1.
func (r *Row) bareQuote() int {
	if bytes.IndexByte(r.Text, '"') < 0 {
		return -1
	}
	for i := range r.Cells {
		if c := &r.Cells[i]; !c.Quoted {
			if at := bytes.IndexByte(r.Bytes(c), '"'); at >= 0 {
				return c.Start + at
			}
		}
	}
	return -1
}

// filled returns the number of cells that are not blank.
func (r *Row) filled() (count int) {
	for i := range r.Cells {
		if !r.IsBlank(&r.Cells[i]) {
			count++
		}
	}
	return count
}
