package native

import (
	"syscall"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/stored"
	"github.com/kiln/kiln/xml"
)

//kiln:generate xml
type Feed struct {
	XMLName xml.Name       `xml:"urn:feed feed"`
	ID      int            `xml:"id,attr" kiln:",required"`
	Lang    *string        `xml:"urn:meta lang,attr"`
	Signal  syscall.Signal `xml:"signal,attr"`

	Bool     bool
	Uint     uint8 `kiln:",default=7"`
	Float32  float32
	Float64  float64
	Title    string   `xml:"head>title" kiln:",intern"`
	Tags     []string `xml:"head>tag,omitempty"`
	Spaced   string   `xml:"urn:other spaced" kiln:",nocopy"`
	Opt      kiln.Opt[int]
	Time     time.Time
	Date     time.Time     `kiln:",format=date"`
	Duration time.Duration `kiln:",format=string"`
	Bytes    []byte
	Hex      []byte `kiln:",format=hex"`
	Mask     Mask
	Stamp    Stamp
	Code     syscall.Signal
	Note     Note
	Script   Script
	Markup   Markup
	Plain    Plain
	Open     Open
	Name     *xml.Name
	Pair     *[2]int // which cannot be decoded
}

type (
	Note struct {
		Text    string `xml:",chardata" kiln:",default=none"`
		Comment []byte `xml:",comment"`
	}
	Script struct {
		Signal syscall.Signal `xml:",cdata"`
	}
	Markup struct {
		Inner string `xml:",innerxml"`
	}
	Plain struct{ XMLName xml.Name }
	Open  struct {
		Attrs []xml.Attr `xml:",any,attr"`
		Rest  []Plain    `xml:",any"`
	}
)

// A Stamp writes and reads its own element.
type Stamp struct{ text string }

func (s Stamp) MarshalXML(e *xml.Encoder, start xml.StartElement) error {
	return e.EncodeElement(s.text, start)
}

func (s *Stamp) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	return d.DecodeElement(&s.text, &start)
}

func init() {
	feed := &Feed{
		XMLName: xml.Name{Space: "urn:feed", Local: "feed"}, ID: 1, Lang: new("\"é\""), Signal: 9,
		Bool: true, Float32: 0.1, Float64: 1e21, Title: "<&>\n", Tags: []string{"a", "b"}, Spaced: "s", Opt: kiln.Some(0),
		Time: moment, Date: moment.Truncate(24 * time.Hour), Duration: time.Minute, Bytes: []byte("b"), Hex: []byte{1, 255},
		Mask: 5, Stamp: Stamp{"s"}, Code: 2, Note: Note{"t", []byte(" c ")}, Script: Script{3}, Markup: Markup{"<b>m</b>"},
		Plain: Plain{xml.Name{Local: "Plain"}},
		Open:  Open{[]xml.Attr{{Name: xml.Name{Local: "k"}, Value: "v"}}, []Plain{{xml.Name{Space: "urn:x", Local: "x"}}}},
	}
	stored.XML("feed", feed, xml.Options{})
	stored.XML("indent", &Outline{[]Point{{1, 2}}}, xml.Options{Prefix: " ", Indent: "\t"})
}

//kiln:generate xml
type Outline struct{ Point []Point }
