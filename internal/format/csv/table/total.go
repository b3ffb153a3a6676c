package table

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// This file tells a row of totals from a record. Total is also a name, so the label alone proves nothing.

var (
	totalWords = []string{
		"total", "totals", "grand total", "sum", "summe", "gesamt", "gesamtsumme", "gesamtbetrag", "totaal", "totale", "totales", "totaux",
		"totalt", "suma", "summa", "somme", "soma", "razem", "celkem", "итого", "всего", "合計", "合计", "总计",
	}
	subtotalWords = []string{"subtotal", "sub total", "sub-total", "sous-total", "subtotaal", "subtotale", "zwischensumme", "小計", "小计"}
)

// totalStarts has the first two bytes of those words, by startOf.
var totalStarts = func() (starts [1 << 10]bool) {
	for _, word := range slices.Concat(totalWords, subtotalWords) {
		starts[startOf([]byte(word))] = true
	}
	return starts
}()

// startOf is the same for an ASCII letter in either case.
func startOf(text []byte) uint { return uint(text[0]&31)<<5 | uint(text[1]&31) }

// MayBeTotal is a quick test for [IsTotal], of text that starts with the label. It passes all that starts beyond ASCII.
func MayBeTotal(text []byte) bool {
	return len(text) > 2 && text[0] > '9' && (text[0] >= utf8.RuneSelf || totalStarts[startOf(text)])
}

// IsTotal reports whether a label starts with a word for a total or a subtotal.
func IsTotal(label []byte) bool {
	return MayBeTotal(label) && (startsWithAny(label, totalWords) || startsWithAny(label, subtotalWords))
}

func startsWithAny(label []byte, words []string) bool {
	for _, word := range words {
		if len(label) >= len(word) && bytes.EqualFold(label[:len(word)], []byte(word)) {
			// The word must end there, except that Chinese and Japanese leave no space after it.
			if next, _ := utf8.DecodeRune(label[len(word):]); !unicode.IsLetter(next) || unicode.Is(unicode.Han, next) {
				return true
			}
		}
	}
	return false
}

// mayEndWithTotal is a quick test for the last word of a label such as Account Total.
func mayEndWithTotal(label []byte) bool {
	return len(label) > len("total") && label[len(label)-1]|0x20 == 'l' && label[len(label)-len("total")]|0x20 == 't'
}

// isTotal is [IsTotal], and in a file that is not Kiln's also takes such a label. Kiln's writer looks only at how a row starts.
func (r *Reader) isTotal(label []byte) bool {
	return IsTotal(label) || !r.Native && mayEndWithTotal(label) && bytes.EqualFold(label[len(label)-len(" total"):], []byte(" total"))
}

// sums are those of the rows before an offset. They are only added up for a row that may hold them.
type sums struct {
	end  int64
	rows int
	// Each column has a sum by either decimal mark.
	columns [][cell.Both]sum
	// quotesText says that the file's writer quotes first cells that do not need it.
	quotesText bool
}

// A sum is that of all rows, that of the rows since the last total, and that of the magnitudes.
type sum struct{ all, recent, gross float64 }

// label returns the index of a row's first cell that has text.
func (r *Row) label() int {
	i := 0
	for i < len(r.Cells)-1 && r.Cells[i].Start == r.Cells[i].End {
		i++
	}
	return i
}

// checkForTotal refuses a row that sums up the others.
func (r *Reader) checkForTotal() error {
	at := r.label()
	label := r.Cells[at]
	labelled := r.isTotal(r.Bytes(&label))
	// Another writer's total may also be bare numbers after an empty cell. The first row has nothing to sum up.
	isCandidate := labelled || !r.Native && at > 0 && r.holdsOnlyNumbers(at)
	if !isCandidate || r.width == 1 || r.Offset == r.watch.start {
		return nil
	}
	known := r.addUp()
	if r.Native && label.Quoted && !r.watch.sums.quotesText { // Kiln's mark of a record
		return nil
	}
	column, isSum := r.summedColumn(known, labelled)
	if column == NoColumn {
		return nil
	}
	if !labelled || !isSum || r.Native && !startsWithAny(r.Bytes(&label), subtotalWords) {
		// With so little to go by, it must also be the last of its kind.
		for next := range r.Ahead() {
			if column < len(next.Cells) && cell.IsNumber(next.Trimmed(column)) {
				return nil
			}
			break
		}
	}
	return r.malformed(&r.Row, 0, fmt.Errorf("the row %s looks like a total; set Options.SkipFooter to leave out the last rows, or Options.AllRowsAreData if it is data", excerpt.Quote(r.Text)))
}

// summedColumn returns a column in which the row holds a sum or else may hold one, or NoColumn. known says that the sums are.
func (r *Reader) summedColumn(known, labelled bool) (found int, isSum bool) {
	s := &r.watch.sums
	// A balance or a count need not be the sum of anything, but unlike a record it comes with empty cells.
	anyNumber := labelled && (!known || !r.Native && r.filled() < r.minWidth) && r.holdsOnlyNumbers(r.label()+1)
	found = NoColumn
	for column := range min(len(r.Cells), len(s.columns)) {
		text := r.Trimmed(column)
		for _, mark := range []cell.Convention{cell.Point, cell.Comma} {
			x, ok := cell.Value(text, mark)
			if !ok {
				continue
			}
			sum := s.columns[column][mark]
			if known && (labelled || s.rows > 1) && (isAbout(sum.all, x) || isAbout(sum.recent, x)) {
				return column, true
			}
			if r.Native && !known && sum.gross == math.Abs(sum.all) && math.Abs(x) <= math.Abs(sum.recent) {
				break // numbers of one sign have passed it already
			}
			if anyNumber {
				found = column
			}
		}
	}
	return found, false
}

// isAbout allows for rows that were rounded after they had been added up.
func isAbout(sum, total float64) bool { return math.Abs(sum-total) < math.Abs(total)/1000 }

// holdsOnlyNumbers reports whether the cells from some index on are all blank or numbers.
func (r *Row) holdsOnlyNumbers(from int) bool {
	for i := from; i < len(r.Cells); i++ {
		if text := r.Trimmed(i); len(text) > 0 && !cell.IsNumber(text) {
			return false
		}
	}
	return true
}

// addUp brings the sums up to the row at hand, and reports whether it could. Only the start of the input is kept for that.
func (r *Reader) addUp() bool {
	s := &r.watch.sums
	// Offsets count the byte order mark, which head lacks.
	above := input{data: r.in.head[:min(r.Offset-r.mark, int64(len(r.in.head)))], err: io.EOF}
	var row Row
	for s.end-r.mark < int64(len(above.data)) {
		problem := r.syntax.split(&above, int(s.end-r.mark), Lookahead, &row)
		s.end += int64(row.size)
		if problem != noFlaw { // the last row that is kept may be cut
			break
		}
		label := &row.Cells[row.label()]
		if r.isTotal(row.Bytes(label)) {
			for i := range s.columns {
				s.columns[i][cell.Point].recent, s.columns[i][cell.Comma].recent = 0, 0
			}
			continue
		}
		s.quotesText = s.quotesText || r.isQuotedByHabit(&row, label)
		s.add(&row)
	}
	return r.Offset-r.mark <= Lookahead
}

// isQuotedByHabit reports whether a cell has quotes that Kiln would not have given it, even as a mark.
func (r *Reader) isQuotedByHabit(row *Row, c *Cell) bool {
	isName := func(c Cell) bool { return r.labels().Has(row.Bytes(&c)) }
	return row.isQuotedWord(c, r.syntax.separator) && string(row.Bytes(c)) != r.options.Null && !slices.ContainsFunc(row.Cells, isName)
}

func (s *sums) add(row *Row) {
	s.rows++
	for column := range row.Cells {
		if column == len(s.columns) {
			s.columns = append(s.columns, [cell.Both]sum{})
		}
		for _, mark := range []cell.Convention{cell.Point, cell.Comma} {
			x, _ := cell.Value(row.Trimmed(column), mark)
			c := &s.columns[column][mark]
			c.all, c.recent, c.gross = c.all+x, c.recent+x, c.gross+math.Abs(x)
		}
	}
}

// MayBeFooter reports whether a row whose cell in some column does not fit has a label there, or says that it is a total.
func (r *Reader) MayBeFooter(column int) bool {
	if r.width == 1 || column >= len(r.Cells) || r.Offset == r.watch.start {
		return false
	}
	label := r.label()
	text := r.Bytes(&r.Cells[label])
	return column == label && !cell.HasDigit(text) && bytes.ContainsFunc(text, unicode.IsSpace) || slices.ContainsFunc(bytes.Fields(text), IsTotal)
}
