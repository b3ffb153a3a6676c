package wire

import (
	"errors"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/transcode"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file keeps stored data readable where the first release gave a type another form than its usual one.
// The plan says which types those are, and by what sign their former form is known: see [schema.Former].
//
//   - Reading looks for that sign, in the value's kind and keys alone, and then tries one meaning: isFormer, former.
//   - So writing must not let a method's output show the sign, unless it means the same in the former form.
//     If it would, the former form is written, or the value refused: methodBesideFormer.
//   - A method may write the very fields that the first release did, and derive hidden ones from them: restore.
//   - What a method writes is beyond any plan, and is learnt once from a sample value: sampled.
//
// A type's twin method is the unmarshal method that reads what its marshal method writes.

// Former reads the value at i if it is in the former form of a struct that goes by its fields.
func (d *Decoder) Former(i int, pointer any) (end int, ok bool) {
	f := d.formsOf(pointer)
	if !d.isFormer(i, f) {
		return i, false
	}
	return d.former(i, f, pointer), true
}

// former reads a value that has the sign of the former form.
func (d *Decoder) former(i int, f *forms, pointer any) int {
	switch {
	case f.Former.Decode != schema.NoMethod:
		return d.invoke(i, f, f.Former.Decode, pointer)
	case d.mayRestore(i, f):
		return d.restore(i, f, pointer)
	}
	return (*f.DecodeFlattened)(d, i, targetOf(pointer))
}

// isFormer reports whether the value at i has the sign of a type's former form.
func (d *Decoder) isFormer(i int, f *forms) bool {
	h, flaw := d.format.Head(d.buf, i)
	if flaw != format.NoFlaw {
		return false
	}
	switch f.Former.Sign {
	case schema.IsBytes:
		return h.Kind == format.Bytes
	case schema.IsTimeBytes: // the times of Kubernetes write their text as bytes
		content, _ := h.Payload(d.buf)
		return h.Kind == format.Bytes && len(content) > 0 && content[0] < ' '
	case schema.IsString:
		return isString(h.Kind)
	case schema.HasFormerKeys:
		return d.isFlattened(i, &h, f)
	case schema.HasFields:
		return d.resembles(i, f.Flattened) && !d.isArrayOfMethod(&h, f)
	case schema.LacksFields:
		return h.Kind != format.Null && !d.hasFieldsOf(i, &h, f.Plain)
	case schema.IsNoPayload:
		return h.Kind != format.Null && h.Kind != format.Bytes && !isString(h.Kind)
	case schema.HasKindOfJSON:
		return h.Kind != format.Null && broadKind(h.Kind) == d.sampled(f).kind
	}
	return false
}

// isFlattened tells the two forms of a regrouped struct apart: an array by its length, and a map by its keys.
func (d *Decoder) isFlattened(i int, h *format.Head, f *forms) bool {
	if h.Kind == format.Array {
		return d.resembles(i, f.Flattened) && d.lengthOf(h) == len(f.Flattened.Fields)
	}
	if isFormer, known := d.formByKeys(i, h, f); known {
		return isFormer
	}
	return d.resembles(i, f.Flattened) && (f.Plain == nil || !d.resembles(i, f.Plain))
}

// formByKeys looks for a key that only one form of a regrouped struct has. Unlike
// resembles, it is not put off by the members of fields that have since been removed.
func (d *Decoder) formByKeys(i int, h *format.Head, f *forms) (isFormer, known bool) {
	if h.Kind != format.Map || d.endOf(i) == format.Bad {
		return false, false
	}
	i = h.Next
	for n := uint64(0); i != format.Bad && (n < h.Value || h.Open && d.buf[i] != format.Break); n++ {
		formerly, now := d.fieldOfKey(i, f.Flattened) >= 0, d.fieldOfKey(i, f.Usual) >= 0
		switch {
		case now && !formerly:
			return false, true
		case formerly && !now:
			isFormer = true
		}
		if i = d.endOf(i); i != format.Bad {
			i = d.endOf(i)
		}
	}
	// Where the struct keeps unknown members, such a key may be one of those.
	return isFormer, isFormer && f.Usual.Unknown == nil
}

// lengthOf returns the number of elements of the well-formed array whose head is h.
func (d *Decoder) lengthOf(h *format.Head) (n int) {
	if !h.Open {
		return int(h.Value)
	}
	for i := h.Next; i != format.Bad && d.buf[i] != format.Break; n++ {
		i = d.endOf(i)
	}
	return n
}

// hasFieldsOf reports whether the value at i is a struct as a node writes it, or did with other fields.
func (d *Decoder) hasFieldsOf(i int, h *format.Head, n *schema.Node) bool {
	if n == nil || d.endOf(i) == format.Bad {
		return false
	}
	return d.resembles(i, n) || h.Kind == format.Map && d.fieldOfKey(h.Next, n) >= 0
}

// broadKind makes no difference between the kinds of number, or of string.
func broadKind(k format.Kind) format.Kind {
	switch k {
	case format.Negative, format.Float:
		return format.Uint
	case format.Symbol:
		return format.String
	}
	return k
}

// isArrayOfMethod reports whether a value that resembles a struct's fields is still for the struct's method,
// because that writes such arrays, and fields are written as one only on request.
func (d *Decoder) isArrayOfMethod(h *format.Head, f *forms) bool {
	return h.Kind == format.Array && f.Flattened.Kind == reflect.Struct && f.Usual.Decode != schema.NoMethod &&
		!f.Flattened.ToArray && !d.options.ToArray && d.sampled(f).isArrayOfFields
}

// trial reports whether read takes all of a value that is known to be well formed, without a fault.
func trial(in *format.Format, options OwnDecodeOptions, encoded []byte, read func(*Decoder) int) bool {
	limits, _ := limit.Resolve(kiln.Limits{}, limit.MaxDepth)
	d := NewDecoder(encoded, nil, &DecodeOptions{DecodeOptions: call.DecodeOptions{Limits: limits}, Format: in, OwnDecodeOptions: options})
	return succeeds(d, read)
}

// succeeds reports whether read takes all of d's input without a fault. It finishes d.
func succeeds(d *Decoder, read func(*Decoder) int) bool {
	var end int
	if trying(func() error { end = read(d); return nil }) != nil {
		return false
	}
	fault, complete := Finish(d, end)
	return complete && fault == nil
}

// readingOptions are those with which e's output is meant to be read.
func (e *Encoder) readingOptions() OwnDecodeOptions {
	return OwnDecodeOptions{Engine: e.options.Engine.(*engine), Extensions: e.options.Extensions, ToArray: e.options.ToArray}
}

// methodBesideFormer writes a method's output, unless that would be misread.
func (e *Encoder) methodBesideFormer(i int, f *forms, method schema.Method, pointer any) (end int, err error) {
	if lacksReceiver(f, method, pointer) {
		return e.Null(i, &noKey), nil
	}
	if slices.Contains(e.inFormer, f) { // or each level of a recursive type would double the calls of the method
		return e.former(i, f, pointer)
	}
	encoded, err := e.checkedValue(f, method, pointer)
	switch {
	// The method only hands its receiver back to Kiln, so the former form is all that the type has.
	case f.IsAdapter(method):
		return e.former(i, f, pointer)
	case err != nil:
		return i, err
	}
	h, _ := e.format.Head(encoded, 0)
	fitsUnion := i != e.variant || h.Kind == format.Map
	if fitsUnion && e.isReadRight(f, method, encoded, pointer) {
		return e.raw(i, encoded), nil
	}
	// The output would be misread. The former form takes its place, if this value comes back whole from that.
	end, err = e.formerThroughout(i, f, pointer)
	if err != nil || e.call.Err != nil || f.Former.IsWhole {
		return end, err
	}
	read := newLike(pointer)
	isRead := trial(e.format, e.readingOptions(), e.call.Buf[i:end], func(d *Decoder) int { return d.former(0, f, read) })
	if isRead && (sameData(targetOf(read), targetOf(pointer)) || e.keepsAllThatTwinDoes(f, encoded, read, pointer)) {
		return end, nil
	}
	return i, unreadable(f, method, fitsUnion)
}

// keepsAllThatTwinDoes reports whether a value that was read from the former form has the members of the one
// that pointer points to, and lacks only what the type's methods drop too. encoded is their output.
func (e *Encoder) keepsAllThatTwinDoes(f *forms, encoded []byte, read, pointer any) bool {
	if !f.Usual.Decode.Has(valueMethods) || f.Former.Encode != schema.NoMethod || !sameMembers(f.Flattened, targetOf(read), targetOf(pointer)) {
		return false
	}
	return e.twinGives(f, encoded, targetOf(read))
}

// twinGives reports whether a type's unmarshal method reads a value from the output of its twin.
func (e *Encoder) twinGives(f *forms, encoded []byte, want reflect.Value) bool {
	byTwin := reflect.New(want.Type()).Interface()
	isRead := trial(e.format, e.readingOptions(), encoded, func(d *Decoder) int { return d.invoke(0, f, f.Usual.Decode, byTwin) })
	return isRead && sameData(want, targetOf(byTwin))
}

// formerThroughout writes a value in its former form, and with it the values of its type that it holds. The bytes stay in the buffer.
func (e *Encoder) formerThroughout(i int, f *forms, pointer any) (end int, err error) {
	outer := e.inFormer
	e.inFormer = append(outer, f)
	e.call.Held++
	defer func() {
		e.inFormer = outer
		e.call.Held--
	}()
	return e.former(i, f, pointer)
}

// former writes a value in its former form.
func (e *Encoder) former(i int, f *forms, pointer any) (end int, err error) {
	if f.Former.Encode != schema.NoMethod {
		return e.invoke(i, f, f.Former.Encode, pointer)
	}
	return (*f.EncodeFlattened)(e, i, &noKey, targetOf(pointer)), nil
}

// isReadRight reports whether Kiln will read what a method has written as the method meant it.
func (e *Encoder) isReadRight(f *forms, method schema.Method, encoded []byte, pointer any) bool {
	h, _ := e.format.Head(encoded, 0)
	hasTwin := f.Usual.Decode.Has(valueMethods) || f.Usual.Decode == schema.UnmarshalText && h.Kind == format.String
	if !hasTwin && method.Has(schema.Libraries) {
		return true // the type is only written, for another program to read
	}
	var asFormer reflect.Value // what the output means in the former form, if it is taken for that
	isRead := trial(e.format, e.readingOptions(), encoded, func(d *Decoder) int {
		if hasTwin && !d.isFormer(0, f) {
			return len(encoded)
		}
		asFormer = targetOf(newLike(pointer))
		return d.former(0, f, asFormer.Addr().Interface())
	})
	switch {
	case !isRead || !asFormer.IsValid():
		return isRead
	case !hasTwin:
		return sameMembers(f.Flattened, asFormer, targetOf(pointer))
	}
	// The twin's result differs from the value where the method masks or drops something on purpose.
	return sameData(asFormer, targetOf(pointer)) || e.twinGives(f, encoded, asFormer)
}

// unreadable explains why a value is written neither by its method nor by its fields.
func unreadable(f *forms, method schema.Method, fitsUnion bool) error {
	const fields = "or format=fields to write only its exported fields"
	switch {
	case !fitsUnion:
		return errors.New("its output is no map, as that of a union's variant must be, and its fields would lose data")
	case !f.Usual.Decode.Has(valueMethods):
		return errors.New("its fields would lose data, and it has no UnmarshalJSON to read that back; add one, or give the field format=json to write it all the same, " + fields)
	case method.Has(jsonMethods):
		return errors.New("its output would be taken for its fields, which would lose data; give the field format=json, " + fields)
	}
	return errors.New("its output would be taken for its fields, which would lose data; have it write another kind of value, or give the field format=text or format=json, " + fields)
}

// What follows reads the structs whose methods write their fields just as Kiln does, and derive hidden ones from them.
//
// Such input may have come from the method or from the first release. So the fields decide what it
// means, and the method counts only where it finds the same members and adds to them.

// mayRestore reports whether the value at i is a map of fields that the type's method could have written.
func (d *Decoder) mayRestore(i int, f *forms) bool {
	method := f.Usual.Decode
	if f.Former.IsWhole || f.Flattened.Kind != reflect.Struct || !method.Has(valueMethods) || f.IsAdapter(method) {
		return false
	}
	h, _ := d.format.Head(d.buf, i)
	if h.Kind != format.Map || slices.Contains(d.restoring, f) || !d.sampled(f).isMapOfFields {
		return false
	}
	return !method.Has(jsonMethods) || d.couldBeJSON(i)
}

// couldBeJSON reports whether the value at i has nothing that JSON lacks, such as bytes or a time.
func (d *Decoder) couldBeJSON(i int) bool {
	options := transcode.Options{From: d.format, To: transcode.JSON, MaxOutput: max(d.call.Arena.Budget, 1)}
	text, refusal := transcode.Append(nil, d.buf, i, d.symbols, options)
	return refusal == nil && d.call.Charge(len(text))
}

// restore reads the value at i both by its fields and by its method, and keeps the method's result if they agree.
func (d *Decoder) restore(i int, f *forms, pointer any) int {
	v := targetOf(pointer)
	if !d.call.Charge(2 * int(v.Type().Size())) {
		return d.call.OutOfMemory(i)
	}
	outer := d.restoring
	d.restoring = append(outer, f)
	defer func() { d.restoring = outer }()

	byFields, byMethod := targetOf(newLike(pointer)), pointer
	end := (*f.DecodeFlattened)(d, i, byFields)
	if d.call.Stopped {
		return end
	}
	// A destination that holds something is not tried on, since the wrong reading could not be undone.
	isUsed := !v.IsZero()
	if isUsed {
		byMethod = newLike(pointer)
	}
	agrees := d.methodAccepts(i, end, f, byMethod) && onlyAddsTo(byFields, targetOf(byMethod))
	switch {
	case isUsed && agrees:
		return d.invoke(i, f, f.Usual.Decode, pointer)
	case isUsed:
		return (*f.DecodeFlattened)(d, i, v)
	case !agrees:
		v.Set(byFields)
	}
	return end
}

// methodAccepts gives the value from i to end to a type's method, whose refusal is no fault of d's.
func (d *Decoder) methodAccepts(i, end int, f *forms, pointer any) bool {
	options := &DecodeOptions{DecodeOptions: call.DecodeOptions{Limits: d.call.Options.Limits}, Format: d.format, OwnDecodeOptions: d.options}
	return succeeds(NewDecoder(d.buf[:end], d.symbols, options), func(d *Decoder) int { return d.invoke(i, f, f.Usual.Decode, pointer) })
}

// A finding is what a type's methods write for a sample value, which no plan can know.
type finding struct {
	// kind is the broad kind of the output, or Null if there is none. It is that of the type's JSON where that was its former form.
	kind format.Kind
	// isMapOfFields says that a struct's method writes the fields as Kiln does.
	isMapOfFields bool
	// isArrayOfFields says that it writes an array which could be taken for them.
	isArrayOfFields bool
}

// sampled returns the finding for a type. Goroutines that race here find the same.
func (d *Decoder) sampled(f *forms) finding {
	found, ok := f.Sampled.Load().(finding)
	if !ok {
		found = sampleMethods(f, d.format, OwnDecodeOptions{Engine: d.options.Engine}) // since later calls may have other options
		f.Sampled.Store(found)
	}
	return found
}

func sampleMethods(f *forms, in *format.Format, options OwnDecodeOptions) (found finding) {
	t, method := schema.ReflectType(f.Usual.Type), f.Usual.Encode
	if f.Former.Encode == schema.MarshalJSON {
		method = schema.MarshalJSON
	}
	found.kind = format.Null
	if method == schema.NoMethod {
		return found
	}
	// The zero value is for a method that refuses the filled one.
	for _, sample := range []reflect.Value{filled(f.Flattened), reflect.New(t).Elem()} {
		var encoded []byte
		err := trying(func() (err error) {
			encoded, err = marshalValue(f, in, method, sample.Addr().Interface(), limit.PackedDepth, false)
			return err
		})
		if err != nil || in.Skip(encoded, 0, limit.PackedDepth, nil) != len(encoded) {
			continue
		}
		h, _ := in.Head(encoded, 0)
		found.kind = broadKind(h.Kind)
		if f.Former.Encode != schema.NoMethod || h.Value == 0 && !h.Open {
			break
		}
		read := reflect.New(t).Elem()
		fits := trial(in, options, encoded, func(d *Decoder) int {
			d.restoring = append(d.restoring, f) // or the fields of a recursive type would ask for this sample
			defer func() { d.restoring = d.restoring[:0] }()
			if !d.resembles(0, f.Flattened) {
				return 0
			}
			return (*f.DecodeFlattened)(d, 0, read)
		})
		found.isMapOfFields = fits && h.Kind == format.Map && sameMembers(f.Flattened, read, sample)
		found.isArrayOfFields = fits && h.Kind == format.Array
		break
	}
	return found
}

// filled returns a value whose simplest fields are not zero, so that a method shows what it makes of them.
func filled(n *schema.Node) reflect.Value {
	v := reflect.New(schema.ReflectType(n.Type)).Elem()
	for _, f := range n.Fields {
		if len(f.Path) > 1 || !isByParts(f.Node) {
			continue
		}
		switch field := v.Field(f.Declared().Index); {
		case field.CanInt():
			field.SetInt(1)
		case field.CanUint():
			field.SetUint(1)
		case field.CanFloat():
			field.SetFloat(1.5)
		case field.Kind() == reflect.String:
			field.SetString("a")
		}
	}
	return v
}
