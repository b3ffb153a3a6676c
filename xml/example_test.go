package xml_test

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/kiln/kiln/xml"
)

type Pot struct {
	XMLName xml.Name `xml:"pot"`
	ID      int      `xml:"id,attr"`
	Name    string   `xml:"name"`
	Glazes  []string `xml:"glazes>glaze"`
}

func ExampleMarshalIndent() {
	data, err := xml.MarshalIndent(Pot{ID: 7, Name: "Salt & pepper", Glazes: []string{"ash", "celadon"}}, "", "  ")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(xml.Header + string(data))
	// Output:
	// <?xml version="1.0" encoding="UTF-8"?>
	// <pot id="7">
	//   <name>Salt &amp; pepper</name>
	//   <glazes>
	//     <glaze>ash</glaze>
	//     <glaze>celadon</glaze>
	//   </glazes>
	// </pot>
}

func ExampleUnmarshal() {
	data := []byte(`<?xml version="1.0" encoding="ISO-8859-1"?><pot id="7"><name>Th` + "\xe9i\xe8" + `re</name></pot>`)
	var pot Pot
	if err := xml.Unmarshal(data, &pot); err != nil {
		log.Fatal(err)
	}
	fmt.Println(pot.ID, pot.Name)
	// Output: 7 Théière
}

func ExampleFor() {
	pots := xml.For[Pot](xml.Options{DisallowUnknownFields: true})
	var pot Pot
	fmt.Println(pots.Unmarshal([]byte("<pot><glazes><glace>ash</glace></glazes></pot>"), &pot))
	// Output: xml: unknown element <glace> (line 1, column 14, at glazes.glace)
}

func ExampleElements() {
	r := strings.NewReader(`<shelf>
  <label>Bowls</label>
  <pot id="1"><name>Rice bowl</name></pot>
  <pot id="two"><name>Tea bowl</name></pot>
  <pot id="3"><name>Soup bowl</name></pot>
</shelf>`)
	for pot, err := range xml.Elements[Pot](r, "shelf", "pot") {
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(pot.ID, pot.Name)
	}
	// Output:
	// 1 Rice bowl
	// xml: cannot unmarshal into int: strconv.ParseInt: parsing "two": invalid syntax (record 2, line 4, column 8, at pot[1].@id)
	// 3 Soup bowl
}

func ExampleEncodeSeq() {
	e := xml.NewEncoder(os.Stdout)
	shelf := xml.StartElement{Name: xml.Name{Local: "shelf"}}
	if err := e.EncodeToken(shelf); err != nil {
		log.Fatal(err)
	}
	if err := xml.EncodeSeq(e, slices.Values([]Size{{10, 20}, {30, 40}})); err != nil {
		log.Fatal(err)
	}
	if err := e.EncodeToken(shelf.End()); err != nil {
		log.Fatal(err)
	}
	if err := e.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: <shelf><Size>10x20</Size><Size>30x40</Size></shelf>
}

type Size struct{ Width, Height int }

func (s Size) MarshalXML(e *xml.Encoder, start xml.StartElement) error {
	return e.EncodeElement(fmt.Sprintf("%dx%d", s.Width, s.Height), start)
}

func (s *Size) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var text string
	if err := d.DecodeElement(&text, &start); err != nil {
		return err
	}
	_, err := fmt.Sscanf(text, "%dx%d", &s.Width, &s.Height)
	return err
}

func ExampleUnmarshaler() {
	var box struct {
		Size Size `xml:"size"`
	}
	if err := xml.Unmarshal([]byte("<box><size>30x40</size></box>"), &box); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", box.Size)
	// Output: {Width:30 Height:40}
}

func ExampleDecoder_sloppy() {
	d := xml.NewDecoder(strings.NewReader("<item id=7><title>Caf&eacute; & bar<br></item>"))
	d.Strict, d.AutoClose, d.Entity = false, xml.HTMLAutoClose, xml.HTMLEntity
	var item struct {
		ID    int    `xml:"id,attr"`
		Title string `xml:"title"`
	}
	if err := d.Decode(&item); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", item)
	// Output: {ID:7 Title:Café & bar}
}
