package wire

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/omit"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file has values write and read their own cells.

// Methods are those of a field's type.
type Methods struct {
	Encode, Decode schema.Method
	// EncodePath and DecodePath are the embedded fields through which they are promoted, if those need a check.
	EncodePath, DecodePath []schema.Step
	// HidesFields says that Encode knows nothing of the fields beside those.
	HidesFields bool
	// HasText says that the type has the text methods too, whichever are chosen, and NeedsTarget that a zero value cannot run them.
	HasText, NeedsTarget bool
	// Numeral says that the text is a number, which files spell as they do a float.
	Numeral bool
}

func marshal(m schema.Method, pointer any) ([]byte, error) {
	switch m {
	case schema.MarshalCSV:
		text, err := pointer.(interface{ MarshalCSV() (string, error) }).MarshalCSV()
		return []byte(text), err
	case schema.MarshalCSVBytes:
		return pointer.(interface{ MarshalCSV() ([]byte, error) }).MarshalCSV()
	case schema.MarshalJSON:
		return marshalJSON(pointer.(json.Marshaler))
	}
	return pointer.(encoding.TextMarshaler).MarshalText()
}

// marshalJSON leaves out the quotes of a string, unless its text would then pass for other JSON or for nothing.
func marshalJSON(m json.Marshaler) ([]byte, error) {
	data, err := m.MarshalJSON()
	if err != nil {
		return nil, err
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, data); err != nil {
		return nil, err
	}
	var text string
	if json.Unmarshal(data, &text) == nil && text != "" && !json.Valid([]byte(text)) {
		return []byte(text), nil
	}
	return compact.Bytes(), nil
}

func unmarshal(m schema.Method, pointer any, text []byte) error {
	switch m {
	case schema.UnmarshalCSV:
		return pointer.(interface{ UnmarshalCSV(string) error }).UnmarshalCSV(string(text))
	case schema.UnmarshalCSVBytes:
		return pointer.(interface{ UnmarshalCSV([]byte) error }).UnmarshalCSV(text)
	case schema.UnmarshalJSON:
		if !json.Valid(text) {
			text, _ = json.Marshal(string(text)) // which cannot fail
		}
		return pointer.(json.Unmarshaler).UnmarshalJSON(text)
	}
	return pointer.(encoding.TextUnmarshaler).UnmarshalText(text)
}

// Method has the target of pointer write itself.
func (w *Writer) Method(k int, pointer any) {
	f := &w.fields[k]
	if f.EncodePath != nil {
		switch isThere, err := f.checkPromotion(reflect.ValueOf(pointer).Elem()); {
		case err != nil:
			w.Fail(k, kiln.KindUnsupported, err)
			return
		case !isThere:
			w.Empty()
			return
		}
	}
	text, err := marshal(f.Encode, pointer)
	switch {
	case err != nil:
		w.Fail(k, kiln.KindMarshaler, fmt.Errorf("%v failed: %w", f.Encode, excerpt.Error(err)))
	case len(text) == 0 && f.Decode != schema.NoMethod && !w.options.Verbatim:
		w.emptyOutput(k, pointer)
	case string(text) == "null" && f.Decode != schema.NoMethod && omit.Zero(pointer) && !takes(f, text):
		w.Empty() // uuid.NullUUID writes that for "no value", and refuses it
	case f.Numeral:
		w.String(k, mem.String(w.localizeNumeral(text)))
	default:
		w.String(k, mem.String(text))
	}
}

// checkPromotion reports whether the embedded value that has the method is there, and fails if it is not all of v.
func (f *Field) checkPromotion(v reflect.Value) (isThere bool, err error) {
	for _, step := range f.EncodePath {
		for i := range v.NumField() {
			other := step.Owner.Field(i)
			if f.HidesFields && i != step.Index && (other.Exported || other.Embedded) && !v.Field(i).IsZero() {
				return false, fmt.Errorf(`the field %s of %v would be lost, since its %v is that of the %v which it embeds; tag it kiln:",format=fields" for columns of its own`, other.Name, f.Type, f.Encode, step.Type)
			}
		}
		v = v.Field(step.Index)
		if (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil() {
			return false, nil
		}
		v = reflect.Indirect(v)
	}
	return true, nil
}

// emptyOutput writes a value whose method has given no text, if it reads back.
func (w *Writer) emptyOutput(k int, pointer any) {
	f, v := &w.fields[k], reflect.ValueOf(pointer).Elem()
	isZero := omit.Zero(pointer) || omit.Empty(v)
	if isZero && !f.Wrapped {
		w.Empty()
		return
	}
	switch back, ok := fromText(f, []byte{}); {
	case ok && (isZero || reflect.DeepEqual(back, pointer)):
		w.Empty()
		w.Keep(k)
	case isZero:
		w.Empty()
	default:
		w.Fail(k, kiln.KindUnsupported, fmt.Errorf("%v gives no text for a value that is not zero, and that would not read back; choose another form with format=json or format=fields", f.Encode))
	}
}

// fromText returns a pointer to what a field's method makes of some text, and whether it takes that.
func fromText(f *Field, text []byte) (pointer any, ok bool) {
	v := reflect.New(f.Type)
	return v.Interface(), f.prepare(v.Elem()) == nil && unmarshal(f.Decode, v.Interface(), text) == nil
}

func takes(f *Field, text []byte) bool {
	_, ok := fromText(f, text)
	return ok
}

var errNoReceiver = errors.New("its method is that of a nil embedded field, which cannot be set")

// prepare gives targets to the embedded pointers through which a zero value has its method.
func (f *Field) prepare(v reflect.Value) error {
	for _, step := range f.DecodePath {
		v = v.Field(step.Index)
		switch {
		case v.Kind() == reflect.Interface, v.Kind() == reflect.Pointer && !v.CanSet():
			return errNoReceiver
		case v.Kind() == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			v = v.Elem()
		}
	}
	return nil
}

// Unmarshal has a zero value read a cell that is Filled. If it refuses one with spaces around it, it is tried without them.
func (r *Row) Unmarshal(k int, pointer any) {
	f, text := r.columns[k].Field, slices.Clip(r.text(r.cell(k)))
	if f.DecodePath != nil {
		if err := f.prepare(reflect.ValueOf(pointer).Elem()); err != nil {
			r.Note(k, kiln.KindUnsupported, fmt.Errorf("cannot be stored in %v: %w", f.Type, err))
			return
		}
	}
	size, err := limit.Numeral(pointer, bytes.TrimSpace(text))
	if err == nil && f.Numeral && !r.columns[k].exact {
		if text, err = r.numeral(k, text); err != nil {
			r.refuse(k, err)
			return
		}
		size, err = limit.Numeral(pointer, text) // for the digits that stood in groups
	}
	if err != nil {
		r.exceed(err)
		return
	}
	if !r.Charge(size) {
		return
	}
	err = unmarshal(f.Decode, pointer, text)
	if bare := bytes.TrimSpace(text); err != nil && len(bare) < len(text) && !r.options.Strict {
		err = unmarshal(f.Decode, pointer, bare)
	}
	if r.table.Native && f.Decode.Has(schema.UnmarshalCSV|schema.UnmarshalCSVBytes) {
		err = f.checkPlainForm(pointer, text, err)
	}
	if err != nil {
		r.refuse(k, fmt.Errorf("is no %v: %w", f.Type, excerpt.Error(err)))
	}
}

// checkPlainForm follows UnmarshalCSV, which returned err. Stored files may have been written without
// MarshalCSV, as the type's text or as a plain number or bool, and such a cell must not take on another value.
func (f *Field) checkPlainForm(pointer any, text []byte, err error) error {
	var own []byte
	if err == nil && f.Encode != schema.NoMethod {
		own, _ = marshal(f.Encode, pointer)
	}
	if err == nil && (f.Encode == schema.NoMethod || bytes.Equal(own, text)) {
		return nil
	}
	v := reflect.ValueOf(pointer).Elem()
	plain, tag := f.plainForm(text)
	switch {
	case !plain.IsValid(), err == nil && f.isSame(plain, v, text):
		return err
	case err != nil && f.HasText:
		v.Set(plain)
		return nil
	case err == nil:
		err = fmt.Errorf("MarshalCSV spells that value %s", excerpt.Quote(own))
	}
	v.SetZero()
	return fmt.Errorf(`%w; if the file was written without MarshalCSV, tag the field kiln:",format=%s"`, err, tag)
}

// plainForm returns the value that is written as text when MarshalCSV does not count, if there is one, and the format that chooses that form.
func (f *Field) plainForm(text []byte) (v reflect.Value, format string) {
	var x any
	var err error
	switch kind := f.Type.Kind(); {
	case f.HasText:
		v = reflect.New(f.Type)
		if f.NeedsTarget || unmarshal(schema.UnmarshalText, v.Interface(), text) != nil || !hasText(v.Elem(), text) {
			return reflect.Value{}, ""
		}
		return v.Elem(), "text"
	case kind == reflect.Bool && (string(text) == "true" || string(text) == "false"):
		x = string(text) == "true"
	case schema.IsSigned(kind):
		x, err = strconv.ParseInt(string(text), 10, f.Type.Bits())
	case schema.IsUnsigned(kind):
		x, err = strconv.ParseUint(string(text), 10, f.Type.Bits())
	case schema.IsFloat(kind):
		x, err = strconv.ParseFloat(string(text), f.Type.Bits())
	}
	if x == nil || err != nil {
		return reflect.Value{}, ""
	}
	return reflect.ValueOf(x).Convert(f.Type), "fields"
}

// isSame reports whether v is the value whose plain form is text.
func (f *Field) isSame(plain, v reflect.Value, text []byte) bool {
	if f.HasText {
		return hasText(v, text)
	}
	return plain.Equal(v)
}

func hasText(v reflect.Value, text []byte) bool {
	own, err := marshal(schema.MarshalText, v.Addr().Interface())
	return err == nil && bytes.Equal(own, text)
}

// IsNumeral reports whether a field's text is a plain number, which files then spell as they do a float.
// The types of math/big and the decimals of other libraries
// have only the method Sign in common. An amount of money may have it too, but spells a number in a way of its own.
func IsNumeral(f *Field) bool {
	if f.Encode != schema.MarshalText || f.Decode != schema.UnmarshalText || !hasSign(f.Type) {
		return false
	}
	const sample = "1234"
	pointer, ok := fromText(f, []byte(sample))
	if !ok {
		return false
	}
	text, _ := marshal(f.Encode, pointer)
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	return string(whole) == sample && len(bytes.Trim(fraction, "0")) == 0
}

// hasSign looks into a nullable wrapper too.
func hasSign(t reflect.Type) bool {
	if t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(1).Name == "Valid" && hasSign(t.Field(0).Type) {
		return true
	}
	return reflect.PointerTo(t).Implements(reflect.TypeFor[interface{ Sign() int }]())
}

// numeral returns the text for the method of a numeral, given its cell's. What is no
// number, such as 1/3, and an amount whose currency the type can keep, stay as they are.
func (r *Row) numeral(k int, text []byte) ([]byte, error) {
	c, amount := &r.columns[k], cell.ReadAmount(bytes.TrimSpace(text))
	if fits, _ := cell.NumberFits(amount.Digits); fits == cell.Neither || len(amount.Unit) > 0 && takes(c.Field, text) {
		return text, nil
	}
	if r.options.Decimal == cell.Comma && bytes.IndexByte(amount.Digits, ',') >= 0 {
		c.convention, c.line = cell.Comma, 0 // which Bind may have left open
	}
	number, err := r.number(k)
	if err != nil {
		return nil, err
	}
	digits := bytes.TrimPrefix(number, []byte("-"))
	sign, zeros := len(number)-len(digits), 0
	for zeros+1 < len(digits) && digits[zeros] == '0' && digits[zeros+1]-'0' <= 9 {
		zeros++ // with which big.Int would read it as octal
	}
	return slices.Clip(slices.Delete(number, sign, sign+zeros)), nil
}

// localizeNumeral is localize for the text of a numeral. It pads in front, since a decimal may count the zeros at its end.
func (w *Writer) localizeNumeral(text []byte) []byte {
	switch {
	case !w.options.DecimalComma && !w.options.PadDecimals, len(bytes.Trim(text, "0123456789.+-eE")) > 0:
	case w.options.DecimalComma:
		return bytes.Replace(text, []byte("."), []byte(","), 1)
	case isAmbiguous(text):
		digits := bytes.TrimLeft(text, "+-")
		return slices.Concat(text[:len(text)-len(digits)], []byte("0"), digits)
	}
	return text
}
