package stress

import (
	"encoding/binary"
	stdjson "encoding/json"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	packformat "github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/features"
)

// A pattern spells an input. What stands between « and » is repeated n times, with a number of fixed width for each #.
type pattern string

func (p pattern) spell(n int) string {
	var text strings.Builder
	for i, part := range strings.Split(strings.ReplaceAll(string(p), "»", "«"), "«") {
		if i%2 == 0 {
			text.WriteString(part)
		} else if !strings.Contains(part, "#") {
			text.WriteString(strings.Repeat(part, n))
		} else {
			for k := range n {
				text.WriteString(strings.ReplaceAll(part, "#", strconv.Itoa(100_000+k*7919%100_003))) // distinct, and in no order
			}
		}
	}
	return text.String()
}

// verbatim is the input of a pattern in the format's own notation.
func (p pattern) verbatim(_ format, n int) []byte { return []byte(p.spell(n)) }

// translated is the input of a pattern of JSON, in any format that describes itself. Keys keep their order and their repeats.
func (p pattern) translated(f format, n int) []byte {
	if f.packed == nil {
		return p.verbatim(f, n)
	}
	type item struct {
		token stdjson.Token
		parts uint64
	}
	var items []item
	var open []int
	for d := stdjson.NewDecoder(strings.NewReader(p.spell(n))); ; {
		token, err := d.Token()
		if err == io.EOF {
			break
		} else if err != nil {
			panic(err)
		} else if token == stdjson.Delim(']') || token == stdjson.Delim('}') {
			open = open[:len(open)-1]
			continue
		}
		if len(open) > 0 {
			items[open[len(open)-1]].parts++
		}
		if _, opens := token.(stdjson.Delim); opens {
			open = append(open, len(items))
		}
		items = append(items, item{token: token})
	}
	var data []byte
	for _, item := range items {
		if number, ok := item.token.(float64); ok {
			data = f.packed.AppendInt(data, int64(number))
		} else if item.token == stdjson.Delim('[') {
			data = f.packed.AppendHead(data, packformat.ArrayLead, item.parts)
		} else if item.token == stdjson.Delim('{') {
			data = f.packed.AppendHead(data, packformat.MapLead, item.parts/2)
		} else {
			data, _ = f.Append(data, item.token)
		}
	}
	return data
}

// Usual sizes. Ten times deep is within what encoding/json's tokens allow.
const wide, deep, long = 1000, 300, 5000

// load weighs down each level of a deep input, so that to move or to scan all below it shows.
const load = `"0123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789"`

func common[T any](name string, usual int, p pattern) shape {
	return shape{name: name, formats: selfDescribing, usual: usual, input: p.translated, into: reflect.TypeFor[T]()}
}

func only[T any](f format, name string, usual int, p pattern) shape {
	return shape{name: name, formats: []format{f}, usual: usual, input: p.verbatim, into: reflect.TypeFor[T]()}
}

func (s shape) failing() shape       { s.fails = true; return s }
func (s shape) streamed() shape      { s.isStream = true; return s }
func (s shape) under(o string) shape { s.options = settings{o: true}; return s }
func (s shape) in(f ...format) shape { s.formats = f; return s }

// A chain reads and writes itself by tokens, as [text, next] or [text].
type chain struct {
	text string
	next *chain
}

func (c *chain) MarshalKiln(w *kiln.Writer) error {
	w.BeginArray()
	w.String(c.text)
	if c.next != nil {
		w.Value(c.next)
	}
	w.EndArray()
	return nil
}

func (c *chain) UnmarshalKiln(r *kiln.Reader) error {
	r.BeginArray()
	c.text = r.Text()
	if r.More() {
		r.Value(&c.next)
	}
	r.EndArray()
	return r.Err()
}

var commonShapes = []shape{
	common[fixture.Order]("wide list", wide, `{"items":[«{"name":"n#","price":#,"tags":["a","b"]},»{}]}`),
	common[fixture.Slices]("wide numbers", long, `{"Ints":[«#,»0]}`),
	common[fixture.Order]("wide map", wide, `{"labels":{«"a long common prefix #":"v",»"":""}}`),
	common[any]("wide any", wide, `{«"k#":[1,"a",{}],»"":0}`),
	common[fixture.Record]("wide skipped", wide, `{«"k#":[1,{"a":"b"}],»"N":1}`),
	common[features.Open]("wide unknown kept", wide, `{«"k#":"v",»"id":1}`),
	common[features.Strings]("wide interned", wide, `{"Keys":[«"k#",»""]}`),
	common[features.Drawing]("wide unions", wide, `{"list":[«{"radius":#,"type":"circle"},»null]}`),
	common[features.Drawing]("wide variant", wide, `{"main":{«"k#":"v",»"type":"custom"}}`),
	common[features.Route]("wide methods", wide, `{"via":[«[#,#],»null]}`),
	common[fixture.Record]("wide refused", wide, `{«"k#":1,»"N":1}`).under("DisallowUnknownFields").failing(),
	common[fixture.Order]("wide mismatches", wide, `{"items":[«{"name":#,"tags":{"a":1}},»{}]}`).failing(),
	common[features.Accounts]("wide missing", wide, `{"List":[«{"note":"#"},»{}]}`).failing(),
	common[features.Drawing]("wide unknown variants", wide, `{"list":[«{"type":"#"},{},»null]}`).failing(),
	common[features.Route]("wide failing methods", wide, `{"via":[«["#"],»null]}`).failing(),
	common[any]("wide checked keys", wide, `{«"k#":{"a":1},»"":0}`).under("RejectDuplicateKeys").in(inJSON),
	common[fixture.Order]("wide checked map", wide, `{"labels":{«"k#":"",»"":""}}`).under("RejectDuplicateKeys").in(inJSON),

	common[fixture.NestedList]("deep lists", deep, `«[[],»[]«]»`),
	common[fixture.NestedMap]("deep maps", deep, `«{`+load+`:{},"":»{}«}»`),
	common[fixture.Order]("deep structs", deep, `«{"note":`+load+`,"parent":»{}«}»`),
	common[fixture.Tree]("deep trees", deep, `«{"Name":`+load+`,"Children":[»{}«]}»`),
	common[any]("deep any", deep, `«{"b":`+load+`,"a":[»0«]}»`),
	common[fixture.Record]("deep skipped", deep, `{"x":«{"b":`+load+`,"a":[»0«]}»}`),
	common[features.Drawing]("deep unions, key first", deep, `{"main":«{"type":"group","x":`+load+`,"shapes":[»null«]}»}`),
	common[features.Drawing]("deep unions, key last", deep, `{"main":«{"shapes":[{"text":`+load+`,"type":"label"},»null«],"type":"group"}»}`),
	common[features.Drawing]("deep unions, bad end", deep, `{"main":«{"x":`+load+`,"shapes":[»{"type":1}«],"type":"group"}»}`).failing(),
	common[chain]("deep methods", deep, `«[`+load+`,»[""]«]»`),
	common[chain]("deep methods, bad end", deep, `«[`+load+`,»[true]«]»`).failing(),
	common[fixture.Order]("deep mismatch", deep, `«{"note":`+load+`,"parent":»{"id":"x"}«}»`).failing(),
	common[fixture.Order]("deep mismatches", deep, `«{"id":`+load+`,"parent":»{}«}»`).failing(),
	common[fixture.Order]("deep checked keys", deep, `«{"note":`+load+`,"parent":»{}«}»`).under("RejectDuplicateKeys").in(inJSON),

	common[fixture.Record]("escaped text", long, `{"S":"«\n\"\u00e9\ud83d\ude00<»"}`),
	common[fixture.Order]("escaped keys", wide, `{"labels":{«"\t#\u2028":"\\",»"":""}}`),
	common[fixture.Record]("escaped long key", long, `{"«\u00e9\\»":"«\\\"»"}`),
	common[any]("escaped lone surrogates", long, `"«\ud800a»"`).in(inJSON),
	common[any]("escaped invalid text", long, "\"«\xffa\xe2\x80»\"").in(inJSON),
	common[fixture.Bytes]("escaped base64", long, `{"Plain":"«AQ\/D\n»"}`).in(inJSON),
	common[fixture.Raws]("escaped raw", wide, `{"Raw":[« "<\u2028>" ,»0]}`).in(inJSON),
	common[fixture.Scalars]("long number", long, `{"Float64":0.«1234567890»}`).in(inJSON),
	common[fixture.Record]("long space", long, "«\n »{«\n »\"N\"«\n »:«\n »1«\n »}").in(inJSON),

	common[fixture.Record]("duplicate fields", wide, `{«"S":"#","N":#,"s":"",»"N":0}`),
	common[fixture.Order]("duplicate entries", wide, `{"labels":{«"k":"#",»"":""}}`),
	common[fixture.Order]("duplicate maps", wide, `{«"labels":{"#":""},»"id":0}`),
	common[fixture.Order]("duplicate lists after a long one", wide, `{"items":[«{},»{}],«"items":[{}],»"id":0}`),
	common[fixture.Slices]("duplicate numbers after many", wide, `{"Ints":[«1,2,3,»0],«"Ints":[1],»"Bools":[]}`),
	common[fixture.Order]("duplicate lists, recycled", wide, `{"items":[«{},»{}],«"items":[],"items":[{}],»"id":0}`).under("Recycle"),
	common[features.Open]("duplicate unknown", wide, `{«"k":[#],»"id":1}`),
	common[features.Drawing]("duplicate union keys", wide, `{"main":{«"radius":#,»«"type":"circle",»"radius":1}}`),
	common[features.Drawing]("duplicate unions", wide, `{«"main":{"shapes":[{"type":"dot"}],"type":"group"},»"title":""}`),

	common[fixture.Record]("stream", wide, `«{"N":#,"S":"text"}»`).streamed(),
	common[fixture.Record]("stream of mismatches", wide, `«{"N":"#"}»`).streamed(),
	common[fixture.Order]("stream after a large value", wide, `{"labels":{«"#":"",»"":""},"items":[«{},»{}]}«{"labels":{"a":""},"items":[{}]}»`).streamed(),
}

// In Binc, b4 defines a symbol with a length of one byte, b6 with one of four, and b0 uses it.
var binaryShapes = []shape{
	only[any](inCBOR, "indefinite wide", wide, "\xbf«\x66#\x9f\x01\xff»\xff"),
	only[fixture.Record](inCBOR, "indefinite text", long, "\xa1\x61S\x7f«\x62ab»\xff"),
	only[cbor.RawMessage](inCBOR, "indefinite deep", deep, "«\x9f\x78\x66"+load+"»«\xff»"),
	only[features.Drawing](inCBOR, "deep tagged unions", deep, "\xa1\x64main«\xd8\x63\xa3\x61x\x78\x66"+load+"\x66shapes\xd8\x1c\x81»\xf6«\x64type\x65group»"),
	only[any](inCBOR, "deep tags", deep, "«\xd8\x63»\x01"),
	only[fixture.Record](inBinc, "symbols defined again", wide, "«\x75\xb4\x01\x06#\x90»").streamed(),
	bincSymbols[any]("symbols defined again in one value", func(b []byte, _, _ int) []byte { return append(b, "\x76\xb4\x01\x02ab\x90\xb0\x01\x90"...) }),
	bincSymbols[[]binc.RawMessage]("symbols in raw values", func(b []byte, _, _ int) []byte { return append(b, "\x76\xb4\x01\x02ab\x90\xb0\x01\x90"...) }),
	bincSymbols[[]fixture.Record]("long symbol as an unknown key", func(b []byte, i, n int) []byte {
		if i > 0 {
			return append(b, "\x75\xb0\x01\x90"...)
		}
		b = binary.BigEndian.AppendUint32(append(b, "\x75\xb6\x01"...), uint32(4*n))
		return append(b, strings.Repeat("long", n)+"\x90"...)
	}),
}

// bincSymbols is the shape of an array whose items are appended one by one.
func bincSymbols[T any](name string, item func(b []byte, i, n int) []byte) shape {
	return shape{name: name, formats: []format{inBinc}, usual: wide, into: reflect.TypeFor[T](), input: func(f format, n int) []byte {
		b := f.packed.AppendHead(nil, packformat.ArrayLead, uint64(n))
		for i := range n {
			b = item(b, i, n)
		}
		return b
	}}
}
