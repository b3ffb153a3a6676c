package table

import "io"

// A lead counts the rows that are known to follow, so that the last ones can be held back.
type lead struct {
	rows int
	end  int64 // the offset after them
	row  Row   // working space
}

// atFooter reports whether no more rows are left than Options.SkipFooter leaves out.
func (r *Reader) atFooter() bool {
	r.catchUp()
	l := &r.lead
	l.rows = max(l.rows, 0)
	for l.rows <= r.options.SkipFooter {
		from := int(max(l.end-r.offset, 0))
		if !r.in.has(from) {
			return r.in.err == io.EOF
		}
		if from > r.most { // no footer is that long, and a run of empty lines must not fill the memory
			return false
		}
		wellFormed := r.syntax.split(&r.in, from, r.most, &l.row) == noFlaw
		size := l.row.size
		if !wellFormed { // a note need not be CSV
			_, size = r.in.line(from, r.most)
		}
		if !wellFormed || !r.skips(&l.row) {
			l.rows++
		}
		l.end = r.offset + int64(from+size)
	}
	return false
}
