package stress

import (
	"reflect"

	"github.com/kiln/kiln/internal/test/fixture/layouts"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/internal/test/fixture/rows"
	"github.com/kiln/kiln/xml"
)

// This file holds the shapes of the formats that have a notation of their own.

// An xmlChain hands its child back to the decoder, and to the encoder.
type xmlChain struct{ inner xmlLink }

type xmlLink struct {
	Text string    `xml:"t,attr"`
	Next *xmlChain `xml:"a"`
}

func (c *xmlChain) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	return d.DecodeElement(&c.inner, &start)
}

func (c *xmlChain) MarshalXML(e *xml.Encoder, start xml.StartElement) error {
	return e.EncodeElement(&c.inner, start)
}

var xmlShapes = []shape{
	only[markup.Feed](inXML, "wide list", wide, `<feed>«<entry id="#"><title>t</title><tags><tag>a</tag></tags></entry>»</feed>`),
	only[markup.Node](inXML, "wide attributes", wide, `<a« k#="v"»/>`),
	only[markup.Node](inXML, "wide namespaces", wide, `<a« xmlns:p#="urn:#" p#:k="v"»>«<p#:b/>»</a>`),
	only[markup.Entry](inXML, "wide skipped", wide, `<a« k#="v"»>«<k# a="b">c</k#>»</a>`),
	only[markup.Mixed](inXML, "wide pieces of text", wide, `<a>«text <x/><!--note--><![CDATA[#]]>»</a>`),
	only[markup.OwnMethods](inXML, "wide methods", wide, `<a« xmlns:p#="urn:#"»><points xmlns="urn:b">«<point xmlns:q="#"><y>1</y></point>»</points></a>`),
	only[markup.Methods](inXML, "wide standard methods", wide/2, `<a« xmlns:p#="urn:#"»>«<Point xmlns:q="#"><y>1</y></Point>»</a>`),
	only[markup.Methods](inXML, "long namespace around methods", wide, `<a xmlns:p="«urn:long»">«<Point><y>1</y></Point>»</a>`),
	only[markup.Feed](inXML, "wide mismatches", wide, `<feed>«<entry id="x#"/>»</feed>`).failing(),
	only[markup.Entry](inXML, "wide refused", wide, `<a>«<k#/>»</a>`).under("DisallowUnknownFields").failing(),
	only[markup.Node](inXML, "deep elements", deep, `«<a k=`+load+`>text»«</a>»`),
	only[markup.Node](inXML, "deep namespaces", deep, `«<p:a xmlns:p="urn:#" xmlns:q#="u" q#:k="v">»«</p:a>»`),
	only[markup.Mixed](inXML, "deep text", deep, `«<child>`+load+`»«</child>after»`),
	only[markup.Entry](inXML, "deep skipped", deep, `«<a k=`+load+`>»«</a>»`),
	only[xmlChain](inXML, "deep methods", deep, `«<a xmlns:p#="u" t=`+load+`>»«</a>»`),
	only[markup.Qualified](inXML, "deep mismatch", deep, `«<Children k=`+load+`>»<Children xmlns:a="urn:a" a:n="x"/>«</Children>»`).failing(),
	only[markup.Node](inXML, "escaped text", long, "<a k=\"«&lt;&quot;\r\n»\">«&amp;&apos;\r\n]]»</a>"),
	only[markup.Mixed](inXML, "escaped sections", long, `<a><![CDATA[«]]]»]]>«]]&gt;»<!--«- »--></a>`),
	only[markup.Node](inXML, "long prologue", wide, `<?p «? >»?><!DOCTYPE a [«<!ENTITY e "v"><!-- > -->»]>«<!--c-->»<«name»/>`),
	only[markup.Entry](inXML, "duplicate elements", wide, `<a« id="#"»>«<title>#</title><tags><tag/></tags>»</a>`),
	only[markup.Node](inXML, "duplicate namespaces", wide, `<a« xmlns:p="urn:#" p:k="v"»/>`),
	only[markup.Entry](inXML, "stream", wide, `«<a id="#"><title>t</title></a>»`).streamed(),
	only[markup.Entry](inXML, "stream of mismatches", wide, `«<a id="x#"/>»`).streamed(),
}

var csvShapes = []shape{
	only[[]rows.Sale](inCSV, "many rows", wide, "ID,Name,unit_price,Paid,Due\n«#,n,1.5,true,2025-01-02\n»"),
	only[[]rows.Sale](inCSV, "many rows in doubt", wide/5, "ID;unit_price;Due\n«#;1,234;01/02/2025\n»1;1,5;13/02/2025\n"),
	only[[]rows.Sale](inCSV, "many mismatches", wide, "ID,Name\n«x#,n\n»").failing(),
	only[[]rows.Sale](inCSV, "many empty rows", long, "«\n»ID,Name\n«,\n\n»1,n\n"),
	only[[]rows.Sale](inCSV, "wide skipped", wide, "«k#,»ID,Name\n«#,»1,n\n«,»2,m\n"),
	only[[]rows.Open](inCSV, "wide unknown kept", wide, "«k#,»ID\n«#,»1\n«,»2\n"),
	only[[]rows.Sale](inCSV, "wide blank header, short rows", wide, "ID,Name«,»\n«#,n\n»"),
	only[[]rows.Open](inCSV, "wide blank header, unknown kept", wide/4, "ID,k«,»\n«#,v\n»"),
	only[[]rows.Sale](inCSV, "wide titles", wide, "«title,»\n«a;»\nID,Name,Paid\n1,n,true\n"),
	only[[]rows.Words](inCSV, "escaped cell", long, "A,B,C\n\"«\"\"\r\n,»\",\"«'»=\",c\n"),
	only[[]rows.Words](inCSV, "escaped rows", wide, "A,B,C\n«\"\"\"#\n\",'=1,\"\"\n»"),
	only[[]rows.Words](inCSV, "not UTF-8 in the end", wide, "A,B,C\n«#,b,c\n»«\xe9,\xe9,\xe9\n»").failing(),
	only[[]rows.Sale](inCSV, "duplicate columns", wide, "«ID,»Name\n«1,»n\n"),
	only[[]rows.Open](inCSV, "duplicate unknown columns", wide, "«k,»ID\n«v,»1\n"),
	only[rows.Sale](inCSV, "stream", wide, "ID,Name\n«#,n\n»").streamed(),
	only[rows.Sale](inCSV, "stream of mismatches", wide, "ID,Name\n«x#,n\n»").streamed(),
}

var fixedShapes = []shape{
	only[layouts.Frames](inFixed, "wide list", wide, "«twelve bytes\x06#\x00\x00\x00\x02abck»"),
	only[layouts.Tree](inFixed, "deep trees", deep, "«v\x02v\x00»v\x00"),
	only[layouts.Frame](inFixed, "stream", wide, "«twelve bytes\x06#\x00\x00\x00\x02abck»").streamed(),
	{name: "wide varints and texts", formats: []format{inFixed}, usual: wide, into: reflect.TypeFor[layouts.Lengths](), input: func(f format, n int) []byte {
		data, _ := f.Marshal(layouts.Lengths{D: make([]float64, n), E: make([]string, n)})
		return data
	}},
}
