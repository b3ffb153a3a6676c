package xml_test

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
)

// Pieces that are well-formed where the name says, and some that are so nowhere.
var (
	contentPieces = []string{
		" ", "\n\t", "\r\n", "\r", "text", "7", "-", "+1", "1e3", "true", "NaN", "\u00a0", "]", "]]", ">", "é世😀\ufffd", "\u007f\u0085",
		"&lt;&gt;&amp;&apos;&quot;", "&#65;", "&#x1F600;", "&#xD800;", "&#13;\n", "&#0000000000000000000032;", "]]&gt;",
		"<!---->", "<!-- a - b\r\n -->", "<!--\x00\xff-->", "<![CDATA[]]>", "<![CDATA[<1>&\r\n]]]]>", "<![CDATA[4]]>",
		"<?pi?>", "<?a:b:c  d > ? ?>", `<?xml version="1.0" encoding='utf-8'?>`, `<?xml version=1 version="" ?>`,
		"<!DOCTYPE a [<!ENTITY e '>\"'><!-- > ' --><<>>]>", "<!>>", "<!'>", "<!a<!->>",
		"<unknown/>", `<unknown a="1"b='2' a = "3"><v>x</v></unknown >`, "<:/>", "<a:/>", "<:a></:a>", "<größe>1</größe>", "<a·/>", "<xmlns/>",
		"<v>1</v>", `<v xmlns="urn:a">a</v>`, `<n:v xmlns:n="urn:b">b</n:v>`, "<n:v/>", "<xml:v/>", "<child/>", "<child></child>", "<y>5</y>", "<y>x</y>",
		`<p xmlns="urn:a"><v>1</v><w>2</w></p>`, "<tagged/>", "<a><third>3</third><b/></a>", "<Others/>", "<depth>1</depth>",
	}
	attrPieces = []string{
		" ", "\n", ` xmlns="urn:a"`, ` xmlns=""`, ` xmlns:n="urn:a"`, ` xmlns:n='urn:&#98;'`, ` xmlns:xml="other"`, ` xmlns:="x"`, ` xmlns:n=""`,
		` k="1"`, ` n:k="2"`, ` n:only="3"`, ` xml:lang="en"`, ` id=" 12 "`, ` id=""`, ` other="]]>&amp;'` + "\r\n\t\"", ` list="1" list='2'`, ` flag=""`, ` Attr="a"`,
	}
	badPieces = []string{
		"<", ">", "&", "&;", "&amp", "&nbsp;", "&#;", "&#x;", "&#X41;", "&#0;", "&#xFFFE;", "&#1114112;", "&#99999999999999999999;", "&é;",
		"]]>", "\x00", "\x1f", "\xff", "\xc3", "\xc0\x80", "\xe0\x80\x80", "\xed\xa0\x80", "\uffff", "\xf4\x90\x80\x80", `"`, "'", "=", "/", ":", "::", "1", "·", "×",
		"<!--", "--", "<!-x", "<!--->", "<![", "<![CDATA[", "<![CDATA[\x01]]>", "<?", "<?1?>", "<!", "</", "</a>", "<a>", "<a:b:c/>", "<a b>", "<a b=c>", "<a/ >",
		`<?xml version="1.1"?>`,
	}
)

var (
	tagEnds = regexp.MustCompile(`>`)
	names   = regexp.MustCompile(`<[\w:-]+`)
	leaves  = regexp.MustCompile(`<\w+( [^<>]*)?>([^<]*)</\w+>`)
)

// mutate returns data with a few changes, most of which leave it well-formed.
func mutate(r *rand.Rand, data []byte) []byte {
	pick := func(pieces []string) []byte { return []byte(pieces[r.IntN(len(pieces))]) }
	find := func(pattern *regexp.Regexp) []int {
		if all := pattern.FindAllSubmatchIndex(data, 40); len(all) > 0 {
			return all[r.IntN(len(all))]
		}
		return make([]int, 6)
	}
	data = bytes.Clone(data)
	for range 1 + r.IntN(4) {
		anywhere := r.IntN(len(data) + 1)
		switch r.IntN(20) {
		case 0:
			data = slices.Insert(data, anywhere, pick(badPieces)...)
		case 1:
			data = slices.Insert(data, find(tagEnds)[1], pick(badPieces)...)
		case 2:
			data = slices.Delete(data, anywhere, min(len(data), anywhere+[]int{1, 3, len(data)}[r.IntN(3)]))
		case 3:
			data = slices.Insert(data, 0, pick(contentPieces)...)
		case 4, 5:
			at := find(leaves)
			data = slices.Insert(data, find(tagEnds)[1], bytes.Clone(data[at[0]:at[1]])...)
		case 6:
			at := find(leaves)
			data = slices.Delete(data, at[0], at[1])
		case 7, 8:
			at := find(leaves)
			data = slices.Replace(data, max(at[4]-1, 0), at[1], []byte("/>")...)
		case 9, 10, 11, 12:
			data = slices.Insert(data, find(names)[1], pick(attrPieces)...)
		default:
			data = slices.Insert(data, find(tagEnds)[1], pick(contentPieces)...)
		}
	}
	return data
}
