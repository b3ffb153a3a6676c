package packtest

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
	"github.com/kiln/kiln/json"
)

func TestStructsAsArrays(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		short, long := s.array(1, "a"), s.array(1, "a", []string{"x"})
		s.writesAndReads(t, packed.Row{ID: 1, Name: "a"}, short)
		s.writesAndReads(t, packed.LongRow{ID: 1, Name: "a", Tags: []string{"x"}}, long)
		s.with(options{ToArray: true}).writesAndReads(t, fixture.Record{N: 1, S: "a"}, short)
		s.writesAndReads(t, packed.SparseRow{}, s.array(0, nil, ""))
		s.writesAndReads(t, packed.SparseRow{Audit: &packed.Audit{}}, s.array(0, "", ""))

		s.reads(t, long, packed.Row{ID: 1, Name: "a"})
		s.readsInto(t, short, &packed.LongRow{Tags: []string{"kept"}}, packed.LongRow{ID: 1, Name: "a", Tags: []string{"kept"}})
		s.reads(t, short, fixture.Record{N: 1, S: "a"})
		s.reads(t, s.object("Name", "a", "ID", 1), packed.Row{ID: 1, Name: "a"})
		s.with(options{DisallowUnknownFields: true}).cannotRead(t, long, new(packed.Row), kiln.KindUnknownField)
	})
}

func TestIntegerKeys(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		old, later := s.object(1, 7, -2, "a"), s.object(1000, "n", -2, "a", 1, 7)
		s.writesAndReads(t, packed.Numbered{ID: 7, Name: "a"}, old)
		s.writesAndReads(t, packed.MoreNumbered{ID: 7, Name: "a", Note: "n"}, later)
		s.reads(t, later, packed.Numbered{ID: 7, Name: "a"})
		s.reads(t, old, packed.MoreNumbered{ID: 7, Name: "a"})
		s.reads(t, s.object("1", 7, unhex(perFormat{"d1fffe", "390001", "210002", "0d0002"}[s.ID]), "a"), packed.Numbered{ID: 7, Name: "a"})
		wantPlace(t, s.cannotRead(t, s.object(-2, true), new(packed.Numbered), kiln.KindTypeMismatch), "-2", len(s.object(-2, encoded{})))
		s.cannotWrite(t, struct {
			N int `codec:"n,keyasint"`
		}{}, kiln.KindUsage)
	})
}

func TestOrderOfTags(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		msg := perFormat{"msg", "notMsg", "notMsg", "notMsg"}[s.ID]
		s.writesAndReads(t, packed.Tagged{Own: 1, Msg: 2, Codec: 3, JSON: 4, Bare: 5, Kept: 6},
			s.object(s.Name(), 1, msg, 2, "codec", 3, "json", 4, "Bare", 5, "kept", 6, "Whole", 0))
	})
}

func TestDialects(t *testing.T) {
	type account struct {
		UserID int
		Note   string `api:"remark" json:"text"`
	}
	forFormats(t, func(t *testing.T, s subject) {
		s.with(options{Dialect: kiln.Dialect{Naming: kiln.SnakeCase, OmitEmpty: true}}).writesAndReads(t, account{UserID: 1}, s.object("user_id", 1))
		s.with(options{Dialect: kiln.Dialect{Tags: "api"}}).writesAndReads(t, account{}, s.object("UserID", 0, "remark", ""))
	})
}

func TestKeysMatchExactlyInAnyForm(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		s.reads(t, s.object("n", 1, "N ", 2, 3, 4, nil, 5, []int{1}, 6, 1.5, 7, "S", "a"), fixture.Record{S: "a"})
		s.reads(t, s.object("N", 1, "N", 2), fixture.Record{N: 2})
		for _, key := range []any{[]byte("N"), unhex(perFormat{"d9014e", "78014e", "40014e", "da00014e"}[s.ID])} {
			s.reads(t, s.object(key, 1), fixture.Record{N: 1})
		}
	})
}

func TestDecodingGoesOnAfterAMismatch(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		data := s.object("items", s.array(s.object("price", "dear", "name", "a")), "note", 5, "id", 7)
		var got fixture.Order
		err := s.cannotRead(t, data, &got, kiln.KindTypeMismatch)
		wantPlace(t, err, "items[0].price", slices.Index(data, 'r')+len("rice"))
		wantSame(t, got, fixture.Order{ID: 7, Items: []fixture.Item{{Name: "a"}}})

		var record fixture.Record
		s.with(options{DisallowUnknownFields: true}).cannotRead(t, s.object("x", 1, "N", 2), &record, kiln.KindUnknownField)
		wantSame(t, record, fixture.Record{N: 2})
	})
}

// Embedding, omitempty and omitzero decide the keys, so those must be the ones that JSON has.
// The reference is Kiln's JSON, since encoding/json reads odd tags differently from Go 1.27 on.
func TestSameMembersAsJSON(t *testing.T) {
	forSeeds(t, typesOf(
		fixture.Promoted{}, fixture.BehindPointers{}, fixture.Unexported{}, fixture.Shadowed{},
		fixture.TaggedWins{}, fixture.Chain{}, fixture.NonStructs{}, fixture.NamedEmbeds{},
		fixture.OmitEmpty{}, fixture.OmitZero{}, fixture.ZeroMethods{}, fixture.OddNames{}, fixture.Order{},
	), 8, func(t *testing.T, s subject, typ reflect.Type, seed uint64) {
		v := random(typ, seed, false)
		var got, want map[string]any
		text, err := json.Marshal(v)
		if err != nil || json.Unmarshal(text, &want) != nil {
			return
		}
		if err := s.codec().Unmarshal(s.marshal(t, v), &got); err != nil {
			t.Fatal(err)
		}
		wantSame(t, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	})
}

func typesOf(values ...any) (types []reflect.Type) {
	for _, v := range values {
		types = append(types, reflect.TypeOf(v))
	}
	return types
}

func TestEmbeddingAGeneratedTypeKeepsTheOuterFields(t *testing.T) {
	type wrapper struct {
		fixture.Record
		Size int
	}
	everywhere(t, func(t *testing.T, s subject) {
		s.writesAndReads(t, wrapper{fixture.Record{N: 1}, 3}, s.object("N", 1, "S", "", "Size", 3))
	})
}

func TestWideStructs(t *testing.T) {
	forFormats(t, func(t *testing.T, s subject) {
		for _, count := range []int{15, 16, 24, 65, 255, 256, 300} {
			var fields []reflect.StructField
			var members []any
			for n := range count {
				name := "F" + strconv.Itoa(n)
				fields, members = append(fields, reflect.StructField{Name: name, Type: reflect.TypeFor[int](), Tag: `json:",omitempty"`}), append(members, name, 1)
			}
			v := reflect.New(reflect.StructOf(fields)).Elem()
			s.writes(t, v.Interface(), s.AppendHead(nil, format.MapLead, 0))
			for _, field := range v.Fields() {
				field.SetInt(1)
			}
			s.writesAndReads(t, v.Interface(), s.object(members...))
		}
	})
}
