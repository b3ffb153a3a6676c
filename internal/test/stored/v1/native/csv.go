package native

import (
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/stored"
)

//kiln:generate csv
type Table []Row

type Row struct {
	ID       int    `csv:"id" kiln:",required"`
	Text     string `json:"text"`
	Bool     bool
	Uint     uint8 `kiln:",default=7"`
	Float32  float32
	Float64  float64
	Pointer  *int
	Opt      kiln.Opt[string]
	Time     time.Time
	Date     time.Time     `kiln:",format=date"`
	Duration time.Duration `kiln:",format=string"`
	Bytes    []byte
	Digest   [2]byte `kiln:",format=hex"`
	Mask     Mask
	*Embedded
	Rest map[string]string `csv:"-" kiln:",unknown"`
}

func init() {
	day := moment.Truncate(24 * time.Hour)
	table := &Table{
		{1, "a, \"b\"\né", true, 255, 0.1, 1.234, new(-1), kiln.Some("=1+1"), moment, day, time.Minute, []byte{1}, [2]byte{2, 3}, 5, &Embedded{4}, map[string]string{"more": "x"}},
		{Rest: map[string]string{"more": "'@y"}},
	}
	stored.CSV("table", table, csv.Options{})
	stored.CSV("excel", table, csv.Options{Separator: ';', Decimal: ',', CRLF: true, ByteOrderMark: true})
	stored.CSV("tabs", table, csv.Options{Separator: '\t'})
	stored.CSV("verbatim", &Table{(*table)[0]}, csv.Options{Verbatim: true})
	stored.CSV("no_header", &Table{{ID: 1, Text: "a;b"}}, csv.Options{NoHeader: true})
}
