package codec

import (
	"io"
	"reflect"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/compat/pack/codecwire"
	packed "github.com/kiln/kiln/internal/compat/pack/gocodec"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/model/extension"
	"github.com/kiln/kiln/internal/model/schema"
)

// binary is the backend of MessagePack, CBOR, Binc and Simple.
type binary struct{ *packed.Config }

func newBinary(f *format.Format, s *settings) (backend, error) {
	isOldSpec := f.ID == format.MessagePackID && !s.writeExt
	o := packed.Options{
		Format: f,
		Tags:   s.tags(),
		Switches: flagIf(s.timeNotBuiltin, schema.TimeNotBuiltin) | flagIf(s.RecursiveEmptyCheck, compat.RecursiveEmpty) |
			flagIf(s.Canonical, schema.Sorted),
		EncodeDepth: s.encodeDepth(), DecodeDepth: s.decodeDepth(),
		StructToArray: s.StructToArray, ErrorIfNoField: s.ErrorIfNoField, ZeroCopy: s.ZeroCopy,
		Encoding: codecwire.EncodeOptions{
			Canonical: s.Canonical, TimeIsBuiltin: !s.timeNotBuiltin, TimeAsText: s.timeRFC3339, ChanTimeout: s.ChanRecvTimeout, Symbols: s.asSymbols == 1,
			Style: format.Style{
				Indefinite: s.indefiniteLength, Chunked: s.indefiniteLength, ZeroAsNull: s.encZeroValuesAsNil,
				TextAsBytes: s.StringToRaw && !isOldSpec, ShortFloats: s.OptimumSize && f.ID == format.CBORID,
			},
		},
		Decoding: codecwire.DecodeOptions{
			MapType: s.MapType, SliceType: s.SliceType, SignedInteger: s.SignedInteger, RawToString: s.RawToString,
			PreferArrayOverSlice: s.PreferArrayOverSlice, PreferPointerForStructOrArray: s.PreferPointerForStructOrArray,
			MapValueReset: s.MapValueReset, SliceElementReset: s.SliceElementReset, InterfaceReset: s.InterfaceReset,
			ErrorIfNoArrayExpand: s.ErrorIfNoArrayExpand, ValidateUnicode: s.ValidateUnicode, SkipUnexpectedTags: s.skipUnexpectedTags,
			TimeIsBuiltin: !s.timeNotBuiltin, StringsAreBytes: isOldSpec, Implementation: s.implementation(), NewRawExt: func() any { return new(RawExt) },
		},
	}
	o.Encoding.StyledBy = styledBy(&o.Encoding)
	o.Decoding.ImplementsAny = s.registered != nil && s.registered.implementations[reflect.TypeFor[any]()] != nil
	for _, r := range s.extensions() {
		o.Rules = append(o.Rules, ruleOf(r, f))
	}
	c, err := packed.New(o)
	return binary{c}, err
}

// styledBy names an option that needs a pass over the finished bytes.
func styledBy(o *codecwire.EncodeOptions) string {
	switch {
	case o.Symbols:
		return "AsSymbols"
	case o.Style.Indefinite:
		return "IndefiniteLength"
	case o.Style.ZeroAsNull:
		return "EncZeroValuesAsNil"
	case o.Style.TextAsBytes:
		return "StringToRaw"
	case o.Style.ShortFloats:
		return "OptimumSize"
	}
	return ""
}

func ruleOf(r registration, f *format.Format) *extension.Rule {
	rule := &extension.Rule{Tag: int64(r.tag), Type: r.typ}
	switch {
	case r.isSelf():
		rule.Wire = r.typ
	case f.ID == format.CBORID:
		rule.To = func(pointer any) (any, error) { return convert(r.ext.(InterfaceExt), pointer) }
		rule.From = func(content, pointer any) error { return update(r.ext.(InterfaceExt), content, pointer) }
	default:
		rule.To = func(pointer any) (any, error) {
			payload, err := writePayload(r.ext.(BytesExt), pointer)
			return &payload, err
		}
		rule.From = func(payload, pointer any) error { return readPayload(r.ext.(BytesExt), *payload.(*[]byte), pointer) }
	}
	return rule
}

func (b binary) encode(e *Encoder, v any) error {
	e.packed.Encoder = binaryEncoder{e}
	var dst []byte
	if e.out != nil {
		dst = e.buffer
	}
	return b.Encode(&e.packed, dst, v, e.emit)
}

func (b binary) decode(d *Decoder, data []byte, pointer any) (end int, err error) {
	d.packed.Decoder = binaryDecoder{d}
	return b.Decode(&d.packed, data, d.stream != nil, pointer)
}

func (b binary) skip(d *Decoder, data []byte) (end int, err error) {
	defer d.packed.Symbols.EndValue()
	return b.Check(&d.packed, data)
}

func (b binary) null() Raw { return Raw{b.Format().Null} }

func (b binary) frame(d *Decoder, start int) measure {
	if d.stream != nil { // JSON's is not shared, since UnmarshalJSON sees it and may keep some
		d.stream.borrow()
	}
	d.need.Reset(b.Format(), start)
	return binaryDecoder{d}
}

// A binaryEncoder is an Encoder as the binary formats call it back.
type binaryEncoder struct{ *Encoder }

func (e binaryEncoder) EncodeSelf(w *codecwire.Writer, pointer any) error {
	return e.encodeSelf(w, pointer)
}

func (e binaryEncoder) EncodeSpecial(w *codecwire.Writer, pointer any) (ok bool, err error) {
	switch p := pointer.(type) {
	case *Raw:
		return true, e.encodeRaw(w, *p)
	case *RawExt:
		return true, w.Ext(p.Tag, p.Data, p.Value)
	}
	return false, nil
}

// A binaryDecoder is a Decoder as the binary formats call it back, and the measure of their values.
type binaryDecoder struct{ *Decoder }

func (d binaryDecoder) DecodeSelf(r *codecwire.Reader, pointer any) error {
	return d.decodeSelf(r, pointer)
}

func (d binaryDecoder) DecodeSpecial(r *codecwire.Reader, pointer any) (ok bool, err error) {
	switch p := pointer.(type) {
	case *Raw:
		return true, r.Raw((*[]byte)(p))
	case *RawExt:
		return true, r.Ext(&p.Tag, &p.Data, &p.Value)
	}
	return false, nil
}

func (d binaryDecoder) More(input []byte) ([]byte, error) { return d.frame(len(input)) }

func (d binaryDecoder) measure(b []byte, _ bool) (end int, more int64) {
	return d.need.Scan(b, d.config.decodeDepth())
}

func (d binaryDecoder) atEOF(b []byte) error {
	if len(b) == 0 {
		return io.EOF
	}
	return io.ErrUnexpectedEOF
}
