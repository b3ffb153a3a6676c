package compare_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/internal/tool/breaking/compare"
	"github.com/kiln/kiln/internal/tool/randval"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/protobuf"
	"github.com/kiln/kiln/xml"
)

// This file holds the verdict "safe" against what happens to data, for seeded pairs of types.

type codec struct {
	format    *schema.Format
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
	leaves    []leaf
}

// A leaf is a type of field, with the options that go with it.
type leaf struct {
	typ     reflect.Type
	options string
}

func leavesOf(values ...any) (leaves []leaf) {
	for _, v := range values {
		if options, isOptions := v.(string); isOptions && options != "" {
			leaves[len(leaves)-1].options = options
		} else {
			leaves = append(leaves, leaf{typ: reflect.TypeOf(v)})
		}
	}
	return leaves
}

var (
	sized = leavesOf(false, int8(0), int16(0), int32(0), int64(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), float64(0))
	cells = slices.Concat(sized, leavesOf("", new(int32), new(int64), new(string), kiln.Opt[int32]{}, []byte{}, []byte{}, ",format=hex", [4]byte{}, ",format=hex",
		time.Time{}, time.Time{}, ",format=unix", time.Time{}, ",format=unixmilli", time.Duration(0), time.Duration(0), ",format=string", netip.Addr{}))
	lists   = slices.Concat(cells, leavesOf([]int16{}, []int32{}, []string{}))
	maps    = slices.Concat(lists, leavesOf(map[string]int16{}, map[string]int64{}, map[int8]string{}, map[int32]string{}, map[string]string{}))
	values  = slices.Concat(maps, leavesOf([2]int16{}, [3]int16{}, []*int16{}))
	layouts = slices.Concat(sized, leavesOf([2]int16{}, [4]int8{}, "", ",len=u16", "", ",len=u32", []byte{}, ",len=u16", []int16{}, ",len=u8",
		int32(0), ",varint", int64(0), ",varint", uint32(0), ",varint", int32(0), ",order=little"))

	codecs = []codec{
		{schema.JSON, json.Marshal, json.Unmarshal, values},
		{schema.MessagePack, msgpack.Marshal, msgpack.Unmarshal, values},
		{schema.CBOR, cbor.Marshal, cbor.Unmarshal, values},
		{schema.Protobuf, protobuf.Marshal, protobuf.Unmarshal, maps},
		{schema.XML, marshalElement, xml.Unmarshal, lists},
		{schema.CSV, marshalRow, unmarshalRow, cells},
		{schema.Fixed, fixed.Marshal, fixed.Unmarshal, layouts},
	}
)

func marshalElement(v any) ([]byte, error) {
	var text strings.Builder
	err := xml.NewEncoder(&text).EncodeElement(v, xml.StartElement{Name: xml.Name{Local: "top"}})
	return []byte(text.String()), err
}

func marshalRow(v any) ([]byte, error) {
	row := reflect.ValueOf(v).Elem()
	return csv.Marshal(reflect.Append(reflect.Zero(reflect.SliceOf(row.Type())), row).Interface())
}

func unmarshalRow(data []byte, v any) error {
	row := reflect.ValueOf(v).Elem()
	rows := reflect.New(reflect.SliceOf(row.Type()))
	if err := csv.Unmarshal(data, rows.Interface()); err != nil {
		return err
	}
	row.Set(rows.Elem().Index(0))
	return nil
}

// A draft is a struct that can still be changed.
type draft struct {
	fields  []field
	toArray bool
}

// A field keeps its id through all changes.
type field struct {
	leaf
	id, number            int
	name, key, alias      string
	omits, quoted, zigzag bool
	presence              string
	inner                 *draft
}

type designer struct {
	*rand.Rand
	codec
	ids int
}

func (d *designer) field(depth int) field {
	d.ids++
	f := field{id: d.ids, number: d.ids, name: fmt.Sprint("F", d.ids), key: fmt.Sprint("k", d.ids), leaf: d.leaves[d.IntN(len(d.leaves))], omits: d.IntN(3) == 0}
	if depth > 0 && d.IntN(5) == 0 {
		f.leaf, f.inner = leaf{}, d.draft(depth-1)
	}
	return f
}

func (d *designer) draft(depth int) *draft {
	s := &draft{toArray: d.format.Packed && d.IntN(3) == 0}
	for range 2 + d.IntN(3) {
		s.fields = append(s.fields, d.field(depth))
	}
	return s
}

// changed returns a copy with one of the changes that people make.
func (d *designer) changed(s *draft) *draft {
	s = &draft{slices.Clone(s.fields), s.toArray}
	i, j := d.IntN(len(s.fields)), d.IntN(len(s.fields))
	switch f, choice := &s.fields[i], d.IntN(16); {
	case f.inner != nil && choice < 8:
		f.inner = d.changed(f.inner)
	case choice < 4:
		f.leaf = d.leaves[d.IntN(len(d.leaves))]
	case choice == 4:
		f.key += "x"
	case choice == 5:
		f.name, f.key, f.alias = f.name+"X", f.key+"x", f.key
	case choice == 6:
		f.key = strings.ToUpper(f.key)
	case choice == 7:
		f.quoted, f.zigzag = !f.quoted, !f.zigzag && f.typ != nil && schema.IsSigned(f.typ.Kind())
	case choice == 8:
		f.presence = []string{",required", ",default=1"}[d.IntN(2)]
	case choice == 9 && len(s.fields) > 1:
		s.fields = slices.Delete(s.fields, i, i+1)
	case choice == 10:
		s.fields[i], s.fields[j] = s.fields[j], s.fields[i]
	case choice == 11:
		f.key, s.fields[j].key, f.number, s.fields[j].number = s.fields[j].key, f.key, s.fields[j].number, f.number
	case choice == 12:
		s.toArray, f.omits = d.format.Packed && !s.toArray, !f.omits
	case choice == 13:
		s.fields = slices.Insert(s.fields, i, d.field(0))
	default:
		s.fields = append(s.fields, d.field(0))
		s.fields[len(s.fields)-1].presence = []string{"", "", ",required"}[d.IntN(3)]
	}
	return s
}

func (s *draft) build() reflect.Type {
	on := func(is bool, text string) string { return map[bool]string{true: text}[is] }
	var fields []reflect.StructField
	for _, f := range s.fields {
		tag := fmt.Sprintf(`json:"%s%s" xml:"%[1]s" protobuf:"%[3]d%[4]s" kiln:"%[5]s"`, f.key, on(f.quoted, ",string"), f.number, on(f.zigzag, ",zigzag"),
			f.options+f.presence+on(f.omits, ",omitempty")+on(f.alias != "", ",alias="+f.alias))
		if f.inner != nil {
			f.typ = f.inner.build()
		}
		fields = append(fields, reflect.StructField{Name: f.name, Type: f.typ, Tag: reflect.StructTag(tag)})
	}
	if s.toArray {
		fields = append(fields, reflect.StructField{Name: "_", PkgPath: "main", Type: reflect.TypeFor[struct{}](), Tag: `kiln:",toarray"`})
	}
	return reflect.StructOf(fields)
}

// loss says how a value of the new type lacks something of the old one's, or is empty.
func loss(old, new *draft, before, after reflect.Value) string {
	for i, f := range old.fields {
		at := slices.IndexFunc(new.fields, func(other field) bool { return other.id == f.id })
		if at < 0 { // a field that has taken its place cannot be told from one that is renamed
			at = min(i, len(new.fields)-1)
		}
		was, is := before.Field(i), after.Field(at)
		if f.inner != nil && new.fields[at].inner != nil {
			if lost := loss(f.inner, new.fields[at].inner, was, is); lost != "" {
				return lost
			}
		} else if want, got := meaning(was), meaning(is); want != got && !(isBlank(want) && isBlank(got)) && !isRounded(was, is) && !strings.HasPrefix(got, want+" 0") {
			return fmt.Sprintf("%s was %s, and is %s", f.name, want, got)
		}
	}
	return ""
}

func isBlank(meaning string) bool { return slices.Contains([]string{"", "0", "false"}, meaning) }

// isRounded reports whether a float has come back as the text of a narrower one says.
func isRounded(was, is reflect.Value) bool {
	return was.Kind() == reflect.Float32 && is.CanFloat() && float32(is.Float()) == float32(was.Float())
}

// meaning spells a value alike whichever Go type holds it.
func meaning(v reflect.Value) string {
	switch value := v.Interface().(type) {
	case time.Time:
		return value.UTC().String()
	case netip.Addr:
		text, _ := value.MarshalText()
		return string(text)
	case kiln.Opt[int32]:
		held, _ := optional.Open(&value)
		return meaning(reflect.ValueOf(held))
	}
	var parts []string
	switch {
	case v.Kind() == reflect.Pointer && v.IsNil():
	case v.Kind() == reflect.Pointer:
		return meaning(v.Elem())
	case v.CanFloat():
		return big.NewFloat(v.Float()+0).Text('f', -1)
	case v.CanInt():
		return fmt.Sprint(v.Int())
	case v.Kind() == reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, meaning(key)+":"+meaning(value))
		}
		slices.Sort(parts)
	case (v.Kind() == reflect.Slice || v.Kind() == reflect.Array) && v.Type().Elem().Kind() == reflect.Uint8:
		return string(v.Bytes())
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		for _, element := range v.Seq2() {
			parts = append(parts, meaning(element))
		}
	default:
		return fmt.Sprint(v)
	}
	return strings.Join(parts, " ")
}

func versionOf(format *schema.Format) compare.Version {
	return compare.Version{Plan: schema.NewPlan(format, schema.Dialect{}), JSON: schema.NewPlan(schema.JSON, schema.Dialect{}), Source: about.Program{}}
}

func TestWhatIsCalledSafeIsReadWhole(t *testing.T) {
	for _, c := range codecs {
		t.Run(c.format.Name, func(t *testing.T) {
			var safe, unsafe, seenToBreak int
			for seed := range rounds.Of(uint64(600)) {
				d := &designer{Rand: rand.New(rand.NewPCG(seed, 1)), codec: c}
				old := d.draft(1)
				new := d.changed(old)
				if seed%3 == 0 {
					new = d.changed(new)
				}
				version, from, to := versionOf(c.format), schema.Reflect(old.build()), schema.Reflect(new.build())
				if len(version.Plan.Root(from).Problems())+len(version.Plan.Root(to).Problems()) > 0 {
					continue
				}
				if changes, _ := compare.Types(c.format, version, version, from, from); changes != nil {
					t.Fatalf("%v differs from itself: %+v", from, changes)
				}
				changes, _ := compare.Types(c.format, version, version, from, to)
				if changes = slices.DeleteFunc(changes, func(c compare.Change) bool { return c.Rule == compare.Unchecked }); len(changes) == 0 {
					changes = nil // since those are only warnings
				}
				switch harm := c.harm(old, new); {
				case changes == nil && harm != "":
					t.Fatalf("seed %d: called safe, but %s\nold %v\nnew %v", seed, harm, from, to)
				case changes == nil:
					safe++
				case harm != "":
					seenToBreak++
					fallthrough
				default:
					unsafe++
				}
			}
			t.Logf("%d safe, and %d not, of which %d were seen to break", safe, unsafe, seenToBreak)
			if safe < unsafe/4 || seenToBreak < unsafe*2/3 {
				t.Error("the verdicts are too cautious to mean anything")
			}
		})
	}
}

// harm returns what happens to some value of the old type that would come back under that type itself.
func (c codec) harm(old, new *draft) string {
	from, to := old.build(), new.build()
	for seed := range uint64(30) {
		written, before, after := reflect.New(from), reflect.New(from), reflect.New(to)
		randval.New(seed).Fill(written.Interface())
		data, err := c.marshal(written.Interface())
		if err != nil || c.unmarshal(data, before.Interface()) != nil {
			continue
		}
		if err := c.unmarshal(data, after.Interface()); err != nil {
			return err.Error()
		}
		if lost := loss(old, new, before.Elem(), after.Elem()); lost != "" {
			return lost
		}
	}
	return ""
}
