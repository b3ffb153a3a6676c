package xml_test

import (
	"strings"
	"testing"

	"github.com/kiln/kiln/xml"
)

// A touchy value panics unless it is "calm".
type touchy string

func (v touchy) MarshalText() ([]byte, error) {
	if v != "calm" {
		panic("user")
	}
	return []byte(v), nil
}

func (v *touchy) UnmarshalText(text []byte) error {
	*v = touchy(text)
	_, err := v.MarshalText()
	return err
}

type moods struct {
	List []touchy `xml:"a>b"`
}

// A shield recovers from the panics of its moods.
type shield moods

func (s shield) MarshalXML(e *xml.Encoder, start xml.StartElement) (err error) {
	defer func() {
		if recover() != nil {
			err = e.EncodeElement("instead", start)
		}
	}()
	return e.EncodeElement(moods(s), start)
}

func (s *shield) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	defer func() { _ = recover() }()
	return d.DecodeElement((*moods)(s), &start)
}

func TestRecoveredPanicAddsNothingToTheOutput(t *testing.T) {
	const want = "<shield>instead</shield>\n<shield>\n <a>\n  <b>calm</b>\n </a>\n</shield>"
	for range 2 {
		got, err := xml.MarshalIndent([]shield{{[]touchy{"calm", "!"}}, {[]touchy{"calm"}}}, "", " ")
		if string(got) != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestRecoveredPanicEndsDecodingAndSpoilsNoLaterCall(t *testing.T) {
	err := xml.Unmarshal([]byte("<s><a><b>calm</b><b>!</b></a></s>"), new(shield))
	if err == nil || !strings.Contains(err.Error(), "went on after a panic") {
		t.Errorf("got %v", err)
	}
	var got shield
	if err := xml.Unmarshal([]byte("<s><a><b>calm</b></a></s>"), &got); err != nil || len(got.List) != 1 {
		t.Errorf("the next call gives %v, %v", got, err)
	}
}
