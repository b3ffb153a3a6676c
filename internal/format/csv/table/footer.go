package table

import "io"

// following counts the rows that are known to follow, so that the last ones can be held back.
type following struct {
	rows int
	end  int64 // the offset after them
	row  Row   // working space
}

// atFooter reports whether no more rows are left than Options.SkipFooter leaves out.
func (r *Reader) atFooter() bool {
	r.catchUp()
	f := &r.following
	f.rows = max(f.rows, 0)
	for f.rows <= r.options.SkipFooter {
		from := int(max(f.end-r.offset, 0))
		if !r.in.has(from) {
			return r.in.err == io.EOF
		}
		if from > r.maxBytes { // no footer is that long, and a run of empty lines must not fill the memory
			return false
		}
		wellFormed := r.syntax.split(&r.in, from, r.maxBytes, &f.row) == noFlaw
		size := f.row.size
		if !wellFormed { // a note need not be CSV
			_, size = r.in.line(from, r.maxBytes)
		}
		if !wellFormed || !r.skips(&f.row) {
			f.rows++
		}
		f.end = r.offset + int64(from+size)
	}
	return false
}
