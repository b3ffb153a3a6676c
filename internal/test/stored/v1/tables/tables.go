// Package tables has the stored tables of CSV that come closest to something else: a total, a header, or an empty value.
package tables

import (
	"database/sql"
	"strconv"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/stored"
)

//go:generate go tool kiln gen -formats csv

//kiln:generate
type (
	Line struct {
		Item  string  `csv:"item"`
		Total float64 `csv:"total"`
	}
	Pair struct {
		Name string `csv:"name"`
		Type string `csv:"type"`
	}
	Word struct {
		Word string `csv:"word"`
	}
	Nils struct {
		A, B *string
		O    kiln.Opt[string]
	}
	TrackedNils struct {
		Required *string `kiln:",required"`
		Default  *string `kiln:",default=x"`
	}
	Embedding struct {
		*Pair
		sql.NullString
	}
	Methods struct {
		Event Event
		Day   Day
		Level Level
	}
)

// An Event is written by the method of its time.
type Event struct {
	time.Time
	Name string
}

// A Day was written as text before its methods for CSV counted.
type Day struct{ time.Time }

func (d Day) MarshalCSV() (string, error) { return d.Format("02.01.2006"), nil }

func (d *Day) UnmarshalCSV(text string) (err error) {
	d.Time, err = time.Parse("02.01.2006", text)
	return err
}

// A Level was written as a number before they did.
type Level int

func (l Level) MarshalCSV() (string, error) { return strconv.Itoa(int(l)) + ".0", nil }

func (l *Level) UnmarshalCSV(text string) error {
	x, err := strconv.ParseFloat(text, 64)
	*l = Level(x)
	return err
}

func init() {
	var none csv.Options
	lines := &[]Line{{"Tea", 1.234}, {"Müsli", 12.345}}
	stored.CSV("tables_thousandths", lines, none)
	stored.CSV("tables_semicolons", lines, csv.Options{Separator: ';'})
	stored.CSV("tables_decimal_comma", lines, csv.Options{Decimal: ','})
	stored.CSV("tables_no_header", lines, csv.Options{NoHeader: true})
	stored.CSV("tables_ignored_header", lines, csv.Options{IgnoreHeader: true, CRLF: true})
	stored.CSV("tables_charset", lines, csv.Options{Charset: "windows-1252"})
	stored.CSV("tables_strict", lines, csv.Options{Strict: true, Separator: '|', Charset: "utf-16le"})
	stored.CSV("tables_verbatim", &[]Line{{"Tea", 1.234}, {"Total", 1.234}}, csv.Options{Verbatim: true, Separator: ';'})
	stored.CSV("tables_no_label", &[]Line{{"", 2}, {"", 3}, {"", 5}}, none)
	stored.CSV("tables_total_is_no_sum", &[]Line{{"Shell", 2}, {"BP", 3}, {"Total", 7}}, none).Superseded = true
	stored.CSV("tables_total_is_not_last", &[]Line{{"Shell", 2}, {"BP", 3}, {"Total", 5}, {"Aral", 1}}, none).Superseded = true
	stored.CSV("tables_total_is_first", &[]Line{{"Total", 5}}, none).Superseded = true
	stored.CSV("tables_names", &[]Pair{{"name", "string"}, {"type", "name"}, {"NAME", "TYPE"}, {"name", "type"}, {"type", "int"}}, none).Superseded = true
	stored.CSV("tables_words", &[]Word{{"a"}, {"word"}, {""}, {"total"}}, none)
	stored.CSV("tables_nils", &[]Nils{{}, {B: new("'")}, {A: new("'")}, {}}, none)
	stored.CSV("tables_tracked_nils", &[]TrackedNils{{}, {Required: new("'")}}, none)
	stored.CSV("tables_embedded", &[]Embedding{{}, {&Pair{Type: "x"}, sql.NullString{Valid: true}}}, none)
	day := time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC)
	stored.CSV("tables_methods", &[]Methods{{Event{Time: day}, Day{day}, 3}}, none).Superseded = true
}
