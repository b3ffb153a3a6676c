package codec

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/compat/pack/codecwire"
	dialects "github.com/kiln/kiln/internal/compat/pack/engine"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/extension"
	"github.com/kiln/kiln/internal/model/schema"
)

// binary is the backend of MessagePack, CBOR, Binc and Simple. It is safe for concurrent use.
type binary struct {
	format           *format.Format
	writing, reading *engine.Engine
	// The options of the primitives, and those of go-codec's hooks in them.
	encoding     wire.EncodeOptions
	decoding     wire.DecodeOptions
	hookEncoding codecwire.EncodeOptions
	hookDecoding codecwire.DecodeOptions
}

func newBinary(f *format.Format, s *settings) (backend, error) {
	dialect := schema.Dialect{Rules: compat.GoCodec, Tags: s.tags(), Switches: flagIf(s.timeNotBuiltin, schema.TimeNotBuiltin)}
	reading, err := dialects.ForDialect(f, dialect)
	if err != nil {
		return nil, fmt.Errorf("TypeInfos: %w", err)
	}
	// These only shape output, and would keep reading from generated code for nothing.
	dialect.Switches |= flagIf(s.RecursiveEmptyCheck, compat.RecursiveEmpty) | flagIf(s.Canonical, schema.Sorted)
	writing, _ := dialects.ForDialect(f, dialect) // its tags have passed

	b := &binary{format: f, writing: writing, reading: reading}
	b.setHookOptions(s)
	var extensions []kiln.Extension
	for _, r := range s.extensions() {
		if f.ID != format.CBORID && r.tag > 0xff {
			return nil, fmt.Errorf("the tag %d of the extension for %v does not fit in a byte", r.tag, r.typ)
		}
		rule := ruleOf(r, f)
		b.hookDecoding.Rules = append(b.hookDecoding.Rules, rule)
		extensions = append(extensions, kiln.Extension(extension.New(rule)))
	}
	b.encoding = wire.EncodeOptions{Format: f, Engine: writing, Extensions: extensions, MaxDepth: s.encodeDepth(), ToArray: s.StructToArray}
	b.decoding = wire.DecodeOptions{Format: f, OwnDecodeOptions: wire.OwnDecodeOptions{Engine: reading, Extensions: extensions, ToArray: true}}
	b.decoding.DecodeOptions = call.DecodeOptions{
		Limits:                kiln.Limits{MaxDepth: s.decodeDepth(), MaxBytes: limit.DefaultBytes, MaxMemory: limit.DefaultMemory},
		DisallowUnknownFields: s.ErrorIfNoField, ZeroCopy: s.ZeroCopy,
	}
	return b, nil
}

func (b *binary) setHookOptions(s *settings) {
	f := b.format
	isOldSpec := f.ID == format.MessagePackID && !s.writeExt
	b.hookEncoding = codecwire.EncodeOptions{
		Format:    f,
		Canonical: s.Canonical, TimeIsBuiltin: !s.timeNotBuiltin, TimeAsText: s.timeRFC3339, ChanTimeout: s.ChanRecvTimeout, Symbols: s.asSymbols == 1,
		Style: format.Style{
			Indefinite: s.indefiniteLength, Chunked: s.indefiniteLength, ZeroAsNull: s.encZeroValuesAsNil,
			TextAsBytes: s.StringToRaw && !isOldSpec, ShortFloats: s.OptimumSize && f.ID == format.CBORID,
		},
	}
	b.hookEncoding.StyledBy = styledBy(&b.hookEncoding)
	b.hookDecoding = codecwire.DecodeOptions{
		Format:  f,
		MapType: s.MapType, SliceType: s.SliceType, SignedInteger: s.SignedInteger, RawToString: s.RawToString,
		PreferArrayOverSlice: s.PreferArrayOverSlice, PreferPointerForStructOrArray: s.PreferPointerForStructOrArray,
		MapValueReset: s.MapValueReset, SliceElementReset: s.SliceElementReset, InterfaceReset: s.InterfaceReset,
		ErrorIfNoArrayExpand: s.ErrorIfNoArrayExpand, ValidateUnicode: s.ValidateUnicode, SkipUnexpectedTags: s.skipUnexpectedTags,
		TimeIsBuiltin: !s.timeNotBuiltin, StringsAreBytes: isOldSpec, Implementation: s.implementation(), NewRawExt: func() any { return new(RawExt) },
		ImplementsAny: s.registered != nil && s.registered.implementations[reflect.TypeFor[any]()] != nil,
	}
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

var noKey wire.Key

func (b *binary) encode(e *Encoder, v any) error {
	var dst []byte
	if e.out != nil {
		dst = e.buffer // whose spare capacity may take the output where it is to stay
	}
	e.packed.Encoder, e.packed.EncodeOptions = binaryEncoder{e}, &b.hookEncoding
	options := b.encoding
	options.Mode = e.packed.Mode()
	w := wire.NewEncoder(dst, &options)
	var end int
	if v == nil {
		end = w.Null(0, &noKey)
	} else {
		end = b.writing.TypeOf(v).Encode(w, 0, &noKey, v)
	}
	output, failure := wire.Output(w, end, nil)
	var err error
	if failure == nil {
		err = e.emit(e.packed.Restyled(w, output, &e.symbols))
	} else {
		err = failure
	}
	*wire.EncodingMode(w) = wire.EncodeMode{}
	wire.Release(w)
	return err
}

// decode's error is io.ErrUnexpectedEOF, a user's own, or a *kiln.Error.
func (b *binary) decode(d *Decoder, data []byte, pointer any) (end int, err error) {
	t := b.reading.TypeOf(pointer)
	usable, zero := t.Destination(pointer)
	if !usable {
		return 0, t.UsageError()
	}
	if d.symbols.Size() > limit.DefaultMemory {
		return 0, &kiln.Error{Kind: kiln.KindLimit, Err: errors.New("binc: the stream's symbols: " + limit.Memory(limit.DefaultMemory))}
	}
	if !zero {
		if _, err := b.check(d, data); err != nil {
			return 0, err
		}
	}
	options := b.decoding
	d.packed.Decoder, d.packed.DecodeOptions = binaryDecoder{d}, &b.hookDecoding
	options.Mode = d.packed.Mode()
	if d.stream != nil {
		options.MakeTransient()
	}
	r := wire.NewDecoder(data, &d.symbols, &options)
	end = t.DecodeThrough(r, 0, pointer)
	data = wire.Input(r)
	complete := !wire.Decoding(r).Stopped && end <= len(data)
	*wire.DecodingMode(r) = wire.DecodeMode{}
	fault, _ := wire.Finish(r, 0)
	if complete && fault == nil {
		d.symbols.EndValue()
		return end, nil
	}
	if end, err = b.check(d, data); err != nil {
		if zero {
			reflect.ValueOf(pointer).Elem().SetZero()
		}
		return 0, err
	}
	if fault == nil { // only a Selfer's further values lie beyond what was checked
		return 0, &kiln.Error{Kind: kiln.KindSyntax, Offset: int64(end), Err: errors.New("a value that a Selfer reads is malformed or missing")}
	}
	err = engine.Describe(t, data, fault, &d.symbols, b.format)
	if user, ok := err.(*core.UserError); ok {
		err = user.Err
	}
	d.symbols.EndValue()
	return end, err
}

// check returns the end of the value that data starts with, or what is wrong with it.
func (b *binary) check(d *Decoder, data []byte) (end int, err error) {
	f, depth := b.format, b.decoding.MaxDepth
	if end = f.Skip(data, 0, depth, &d.symbols); end != format.Bad {
		return end, nil
	}
	var s format.Scanner
	s.Reset(f, 0, depth, &d.symbols)
	if _, flaw := s.Scan(data); flaw != format.CutOff {
		return 0, s.Error(data, flaw)
	}
	return 0, io.ErrUnexpectedEOF
}

func (b *binary) skip(d *Decoder, data []byte) (end int, err error) {
	defer d.symbols.EndValue()
	return b.check(d, data)
}

func (b *binary) null() Raw { return Raw{b.format.Null} }

func (b *binary) frame(d *Decoder, start int) measure {
	if d.stream != nil { // JSON's is not shared, since UnmarshalJSON sees it and may keep some
		d.stream.borrow()
	}
	d.need.Reset(b.format, start)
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
