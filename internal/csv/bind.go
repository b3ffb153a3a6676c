package csv

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/csv/table"
	"github.com/kiln/kiln/internal/csv/wire"
	"github.com/kiln/kiln/internal/schema"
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
	if d.bound, d.extra, d.unnamed, d.misfit = t, nil, nil, nil; t.callsUser {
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
	options := d.config.reading
	options.Transient = d.isStream
	wire.Bind(&d.row, &d.table, t.fields, columns, options)
	return nil
}

// headerError returns an error about a column of the header, or about the first row if there is none.
func (d *Decoder) headerError(t *Type, kind kiln.Kind, column int, cause error) *kiln.Error {
	err, header := &kiln.Error{Kind: kind, Type: schema.ReflectType(t.row.Type), Err: fmt.Errorf("csv: %w", cause)}, &d.table.HeaderRow
	if column < len(header.Cells) {
		return header.Place(err, header.Cells[column].Start)
	}
	err.Line, err.Column = max(header.Line, 1), 1
	return err
}

func (d *Decoder) byName(t *Type) ([]int, error) {
	header := d.table.Header
	binding := t.names.Bind(header, d.config.table.Strict)
	if binding.IsEmpty() {
		return nil, d.headerError(t, kiln.KindMissingField, 0, d.table.NoMatch(t.names))
	}
	if binding.Clash != nil {
		return nil, d.headerError(t, kiln.KindDuplicateKey, binding.ClashAt, binding.Clash)
	}
	var missing []string
	for _, k := range t.required {
		if binding.Columns[k] == table.NoColumn {
			missing = append(missing, strconv.Quote(t.names.Keys[k]))
		}
	}
	if len(missing) == 1 {
		d.misfit = d.headerError(t, kiln.KindMissingField, 0, fmt.Errorf("the header lacks the required column %s", missing[0]))
	} else if missing != nil {
		d.misfit = d.headerError(t, kiln.KindMissingField, 0, fmt.Errorf("the header lacks the required columns %s", strings.Join(missing, ", ")))
	}
	for column, name := range header {
		switch {
		case slices.Contains(binding.Columns, column):
			d.table.Need(column + 1)
		case t.row.Unknown != nil:
			d.extra = append(d.extra, column)
		case !d.config.disallowUnknown:
		case strings.TrimSpace(name) == "":
			d.unnamed = append(d.unnamed, column)
		case d.misfit == nil:
			d.misfit = d.headerError(t, kiln.KindUnknownField, column, fmt.Errorf("unknown column %s", table.Excerpt([]byte(name))))
		}
	}
	return binding.Columns, nil
}

func (d *Decoder) byPosition(t *Type) ([]int, error) {
	width := d.table.Need(len(t.fields))
	if width != len(t.fields) {
		cause := fmt.Errorf("columns count by position, and the first row has %d where %v has %d fields", width, t.row.Type, len(t.fields))
		if width < len(t.fields) {
			return nil, d.headerError(t, kiln.KindMissingField, 0, cause)
		} else if d.config.disallowUnknown || t.row.Unknown != nil {
			d.misfit = d.headerError(t, kiln.KindUnknownField, len(t.fields), cause)
		}
	}
	columns := make([]int, len(t.fields))
	for k := range columns {
		columns[k] = k
	}
	return columns, nil
}
