package csv

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/model/schema"
)

// bind reads up to the first row, unless that has been done, and gives the fields of t their columns.
func (d *Decoder) bind(t *Type) error {
	if d.bound != nil && d.bound.row == t.row {
		d.bound = t
		return nil
	}
	if !d.started {
		d.started = true
		if err := d.table.Start(t.names); err != nil {
			return err
		}
	}
	d.bound, d.extra, d.unnamed, d.duplicates, d.headerErr = t, nil, nil, nil, nil
	if t.callsUser {
		d.table.KeepPrivate()
	}
	match := d.byName
	if d.table.Header == nil {
		match = d.byPosition
	}
	columns, err := match(t)
	if err != nil {
		return err
	}
	options := d.config.Reading
	options.Transient = d.isStream
	d.row.Bind(&d.table, t.fields, columns, options)
	return nil
}

// headerError returns an error about a column of the header, or about the first row if there is none.
func (d *Decoder) headerError(t *Type, kind kiln.Kind, column int, cause error) *kiln.Error {
	err, header := &kiln.Error{Kind: kind, Type: t.rowType.Reflect, Err: fmt.Errorf("csv: %w", cause)}, &d.table.HeaderRow
	if column < len(header.Cells) {
		return header.Place(err, header.Cells[column].Start)
	}
	err.Line, err.Column = max(header.Line, 1), 1
	return err
}

func (d *Decoder) byName(t *Type) ([]int, error) {
	header := d.table.Header
	binding := t.names.Bind(header, d.config.Table.Strict)
	if binding.IsEmpty() {
		return nil, d.headerError(t, kiln.KindMissingField, 0, d.table.NoMatch(t.names))
	}
	if binding.Clash != nil {
		return nil, d.headerError(t, kiln.KindDuplicateKey, binding.ClashAt, binding.Clash)
	}
	isTaken := make([]bool, len(header))
	for _, column := range binding.Columns {
		if column != table.NoColumn {
			isTaken[column] = true
		}
	}
	for _, duplicate := range binding.Duplicates {
		isTaken[duplicate.Column] = true
	}
	d.duplicates, d.headerErr = binding.Duplicates, d.checkMissing(t, binding.Columns, isTaken)
	for column, name := range header {
		switch {
		case isTaken[column]:
			d.table.Need(column + 1)
		case t.unknown != nil:
			d.extra = append(d.extra, column)
		case !d.config.DisallowUnknownFields:
		case strings.TrimSpace(name) == "":
			d.unnamed = append(d.unnamed, column)
		case d.headerErr == nil:
			d.headerErr = d.headerError(t, kiln.KindUnknownField, column, fmt.Errorf("unknown column %s", excerpt.Quote(name)))
		}
	}
	return binding.Columns, nil
}

// checkMissing returns the error for the columns that a header lacks, or nil.
func (d *Decoder) checkMissing(t *Type, columns []int, isTaken []bool) *kiln.Error {
	var missing []string
	advice := ""
	for k, column := range columns {
		c := &t.Columns[k]
		switch {
		case column != table.NoColumn:
		case c.Required:
			missing = append(missing, c.Key)
		case !d.config.AllowMissingColumns && !c.MayBeMissing() && !t.lacksGroup(k, columns):
			missing = append(missing, c.Key)
			advice = "; if it may be absent, tag the field omitempty or set Options.AllowMissingColumns"
		}
	}
	if missing == nil {
		return nil
	}
	var spare []string
	for column, name := range d.table.Header {
		if name = strings.TrimSpace(name); !isTaken[column] && name != "" {
			spare = append(spare, excerpt.Of(name))
		}
	}
	message := "the header lacks the column " + strconv.Quote(missing[0])
	if spare != nil {
		message += fmt.Sprintf(" (the nearest is %q)", schema.NearestColumn(missing[0], spare))
	}
	if len(missing) > 1 {
		message += ", and also " + excerpt.Quote(strings.Join(missing[1:], ", "))
	}
	return d.headerError(t, kiln.KindMissingField, 0, errors.New(message+advice))
}

// lacksGroup reports whether a field lies behind a pointer that has no column at all, and so may stay nil.
func (t *Type) lacksGroup(k int, columns []int) bool {
	return slices.ContainsFunc(t.Groups, func(g schema.Group) bool {
		return g.From <= k && k < g.To && !g.Required && slices.Max(columns[g.From:g.To]) == table.NoColumn
	})
}

func (d *Decoder) byPosition(t *Type) ([]int, error) {
	width := d.table.Need(len(t.fields))
	if width != len(t.fields) {
		cause := fmt.Errorf("columns count by position, and the first row has %d where %v has %d fields; Options.SkipLines passes over a preamble", width, t.row.Type, len(t.fields))
		if width < len(t.fields) {
			return nil, d.headerError(t, kiln.KindMissingField, 0, cause)
		} else if d.config.DisallowUnknownFields || t.unknown != nil {
			d.headerErr = d.headerError(t, kiln.KindUnknownField, len(t.fields), cause)
		}
	}
	columns := make([]int, len(t.fields))
	for k := range columns {
		columns[k] = k
	}
	return columns, nil
}
