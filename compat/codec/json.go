package codec

import (
	"bytes"
	"errors"
	"io"
	"reflect"

	text "github.com/kiln/kiln/internal/compat/json/gocodec"
	"github.com/kiln/kiln/internal/core/call"
)

// jsonBackend has a config for input in memory, and one for a stream's buffer.
type jsonBackend struct{ config, transient *text.Config }

func (*JsonHandle) newBackend(s *settings) (backend, error) {
	if s.decodeDepth() == 0 {
		return nil, errors.New("MaxDepth is 1, but must be at least 2 for JSON")
	}
	o := text.Options{
		Tags: s.tags(), MaxDepth: s.decodeDepth(),
		StructToArray: s.StructToArray, Canonical: s.Canonical, RecursiveEmptyCheck: s.RecursiveEmptyCheck, StringToRaw: s.StringToRaw,
		TimeNotBuiltin: s.timeNotBuiltin, HTMLCharsAsIs: s.htmlCharsAsIs, MapKeyAsString: s.mapKeyAsString, TermWhitespace: s.termWhitespace,
		Indent: s.indent, IntegerAsString: s.integerAsString, ChanRecvTimeout: s.ChanRecvTimeout,

		MapType: s.MapType, SliceType: s.SliceType, SignedInteger: s.SignedInteger, PreferFloat: s.preferFloat,
		PreferArrayOverSlice: s.PreferArrayOverSlice, MapValueReset: s.MapValueReset, SliceElementReset: s.SliceElementReset,
		InterfaceReset: s.InterfaceReset, ErrorIfNoField: s.ErrorIfNoField, ErrorIfNoArrayExpand: s.ErrorIfNoArrayExpand,
		ValidateUnicode: s.ValidateUnicode, ZeroCopy: s.ZeroCopy, Implementation: s.implementation(),
		Extensions: len(s.extensions()) > 0, BytesExtension: s.rawBytesExt,
	}
	config, err := text.New(o)
	if err != nil {
		return nil, err
	}
	o.Transient = true
	transient, err := text.New(o)
	return jsonBackend{config, transient}, err
}

func (b jsonBackend) encode(e *Encoder, v any) error {
	if e.out != nil {
		output, err := b.config.Append(e.buffer, v, jsonEncoder{e})
		if err == nil {
			e.buffer, *e.out = output, output
		}
		return err
	}
	output, err := b.config.Append(e.buffer[:0], v, jsonEncoder{e})
	if err != nil {
		return err
	}
	if cap(output) <= call.MaxKept {
		e.buffer = output
	}
	return e.emit(output)
}

func (b jsonBackend) decode(d *Decoder, data []byte, pointer any) (end int, err error) {
	config := b.config
	if d.stream != nil {
		config = b.transient
	}
	if end, err = config.Decode(data, pointer, jsonDecoder{d}); err == io.EOF || errors.Is(err, io.ErrUnexpectedEOF) {
		return 0, io.ErrUnexpectedEOF
	}
	return end, err
}

func (b jsonBackend) skip(d *Decoder, data []byte) (end int, err error) {
	return b.decode(d, data, new(Raw))
}

func (jsonBackend) null() Raw { return Raw("null") }

func (jsonBackend) frame(d *Decoder, _ int) measure {
	d.text = jsonMeasure{}
	return &d.text
}

// interfaceExt returns the extension that a hook is called for, or nil if that is SelfExt.
func interfaceExt(h Handle, c *config, why text.Reason, pointer any) InterfaceExt {
	if why == text.Bytes {
		return bytesExtOf(h)
	}
	if r := c.extensionFor(reflect.TypeOf(pointer).Elem()); !r.isSelf() {
		return r.ext.(InterfaceExt)
	}
	return nil
}

// A jsonEncoder is an Encoder as JSON calls it back, and a jsonDecoder is a Decoder.
type (
	jsonEncoder struct{ e *Encoder }
	jsonDecoder struct{ d *Decoder }
)

func (h jsonEncoder) Extends(t reflect.Type) bool { return h.e.config.extensionFor(t) != nil }
func (h jsonDecoder) Extends(t reflect.Type) bool { return h.d.config.extensionFor(t) != nil }

func (h jsonEncoder) Encode(w text.Writer, why text.Reason, pointer any) error {
	switch raw, isRaw := pointer.(*Raw); {
	case why == text.Selfer:
		return h.e.encodeSelf(w, pointer)
	case isRaw && len(*raw) == 0:
		return w.Value(nil)
	case isRaw:
		return h.e.encodeRaw(w, *raw)
	case why == text.Special:
		return w.Value(pointer.(*RawExt).Value)
	}
	ext := interfaceExt(h.e.handle, h.e.config, why, pointer)
	if ext == nil {
		return w.Plain(pointer)
	}
	content, err := convert(ext, pointer)
	if err != nil {
		return err
	}
	return w.Value(content)
}

func (h jsonDecoder) Decode(r text.Reader, why text.Reason, pointer any) error {
	switch raw, isRaw := pointer.(*Raw); {
	case why == text.Selfer:
		return h.d.decodeSelf(r, pointer)
	case isRaw:
		*raw = r.Raw()
		if !h.d.config.ZeroCopy || h.d.stream != nil {
			*raw = bytes.Clone(*raw)
		}
		return nil
	case why == text.Special:
		ext := pointer.(*RawExt)
		ext.Tag = 0
		return r.Value(&ext.Value)
	}
	ext := interfaceExt(h.d.handle, h.d.config, why, pointer)
	if ext == nil {
		return r.Plain(pointer)
	}
	content, err := convert(ext, pointer)
	if err == nil {
		err = r.Value(content)
	}
	if err != nil {
		return err
	}
	return update(ext, content, pointer)
}
