package packtest

import (
	"reflect"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/test/fixture/tagged"
)

func TestOnlyAnArrayOfItsLengthFillsAPlainStruct(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		for range 2 { // small functions run once the usual one has
			s.reads(t, s.array(7, "a"), tagged.User{ID: 7, Name: "a"})
			for _, data := range []encoded{s.array(), s.array(7), s.array(7, "a", 9)} {
				var got tagged.User
				wantMessage(t, s.cannotRead(t, data, &got, kiln.KindTypeMismatch), "2 fields", "toarray")
				wantSame(t, got, tagged.User{})
			}
		}
		var got []tagged.User
		wantPlace(t, s.cannotRead(t, s.array(s.array(1), s.array(2, "b")), &got, kiln.KindTypeMismatch), "[0]", len(s.array(encoded{})))
		wantSame(t, got, []tagged.User{{}, {ID: 2, Name: "b"}})

		s.options.ToArray = true
		s.reads(t, s.array(7), tagged.User{ID: 7})
		s.reads(t, s.array(7, "a", 9), tagged.User{ID: 7, Name: "a"})
	})
	inCBOR.onBothPaths(t, func(t *testing.T, s subject) {
		s.reads(t, unhex("9f 07 6161 ff"), tagged.User{ID: 7, Name: "a"})
		s.cannotRead(t, unhex("9f 07 ff"), new(tagged.User), kiln.KindTypeMismatch)
		s.cannotRead(t, unhex("9f 07 6161 09 ff"), new(tagged.User), kiln.KindTypeMismatch)
		s.cannotRead(t, unhex("9f 07 6161"), new(tagged.User), kiln.KindSyntax)
	})
}

func TestFieldsThatShareAKey(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		for _, c := range []struct{ value, key any }{
			{tagged.Twins{}, "x"}, {tagged.NumberedTwins{}, 1}, {tagged.NamedAlike{}, "user_id"}, {tagged.Both{}, "ID"},
		} {
			for range 2 {
				wantMessage(t, s.cannotWrite(t, c.value, kiln.KindUnsupported), "another field has the key")
				pointer := reflect.New(reflect.TypeOf(c.value)).Interface()
				wantMessage(t, s.cannotRead(t, s.object(c.key, 1), pointer, kiln.KindUnknownField), "several fields")
			}
		}
		wantMessage(t, s.cannotWrite(t, []tagged.Displaced{{}}, kiln.KindUnsupported), "Displaced.B")
		s.writesAndReads(t, tagged.Overriding{ID: 1}, s.object("ID", 1))
	})
}

func TestGoNamesInMessagePack(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		byGoName, nested := s.object("ID", 7, "Name", "a"), s.object("Base", s.object("ID", 7), "Name", "a")
		if s.ID != format.MessagePackID { // whose libraries go by json tags, and promote embedded fields
			s.reads(t, byGoName, tagged.User{})
			return
		}
		wantMessage(t, s.cannotRead(t, byGoName, new(tagged.User), kiln.KindUnknownField), `"ID"`, "Dialect.Tags")
		wantMessage(t, s.cannotRead(t, nested, new(tagged.Derived), kiln.KindUnknownField), `"Base"`)
		s.reads(t, s.object("Id", 1, "Note", 2, "Name", nil, "id", 7), tagged.User{ID: 7})
	})
	ownTags := inMessagePack.with(options{Dialect: kiln.Dialect{Tags: "msgpack,msg"}})
	ownTags.reads(t, ownTags.object("ID", 7, "Name", "a"), tagged.User{ID: 7, Name: "a"})
}

func TestEmbeddingOptionsOfMessagePackLibraries(t *testing.T) {
	inMessagePack.onBothPaths(t, func(t *testing.T, s subject) {
		base, flat := tagged.Base{ID: 7}, s.object("ID", 7)
		s.writesAndReads(t, tagged.Inlined{Base: base}, flat)
		s.writesAndReads(t, tagged.Nested{Base: base}, s.object("Base", flat))
		s.writesAndReads(t, tagged.Named{Base: base}, s.object("base", flat))

		wantMessage(t, s.cannotWrite(t, tagged.NotInlined{}, kiln.KindUnsupported), `msgpack:"Base,noinline"`)
		wantMessage(t, s.cannotWrite(t, tagged.Flattened{}, kiln.KindUnsupported), "flatten")
		s.cannotRead(t, s.object("Base", flat), new(tagged.NotInlined), kiln.KindUnknownField)
		s.cannotRead(t, flat, new(tagged.Named), kiln.KindUnknownField)
		s.cannotRead(t, flat, new(tagged.Flattened), kiln.KindUnknownField)
	})
}

func TestSpellingsOfMessagePackLibraries(t *testing.T) {
	inMessagePack.onBothPaths(t, func(t *testing.T, s subject) {
		s.writesAndReads(t, tagged.Spelt{Renamed: 1, Unnamed: 2, Quoted: 3}, s.object("new", 1, "Unnamed", 2, "a:b", 3))
		s.reads(t, s.object("old", 1, "former", 2), tagged.Spelt{Renamed: 1, Unnamed: 2})
		wantMessage(t, s.cannotRead(t, s.object("old", "a"), new(tagged.Spelt), kiln.KindTypeMismatch), "into int")
		wantMessage(t, s.cannotWrite(t, tagged.Dashed{Secret: "a"}, kiln.KindUnsupported), "Dashed.Secret")
	})
}

func TestArrayOptionsOfOtherLibraries(t *testing.T) {
	inMessagePack.onBothPaths(t, func(t *testing.T, s subject) {
		s.writesAndReads(t, tagged.Tuple{A: 1, B: 2}, s.array(1, 2))
		wantMessage(t, s.cannotWrite(t, tagged.GappedTuple{}, kiln.KindUnsupported), "Secret", "as_array")
		for _, s.options.ToArray = range []bool{false, true} {
			for _, pointer := range []any{new(tagged.GappedTuple), new(tagged.Gapped)} {
				wantMessage(t, s.cannotRead(t, s.array(1, 9, 2), pointer, kiln.KindTypeMismatch), "Secret", `msgpack:"-"`)
			}
			s.reads(t, s.array(1, 2), tagged.GappedTuple{A: 1, B: 2})
			s.reads(t, s.array(1, 2), tagged.Gapped{A: 1, B: 2})
		}
	})
	inCBOR.onBothPaths(t, func(t *testing.T, s subject) {
		s.writesAndReads(t, tagged.OpenTuple{A: 1, B: 2}, s.array(1, 2))
	})
}

func TestFloatKeysOfGoCodec(t *testing.T) {
	type levels struct {
		Half int `codec:"0.5"`
		Full int `codec:"1"`
	}
	forFormats(t, func(t *testing.T, s subject) {
		s.reads(t, s.object(0.5, 1, 1.0, 2, 2.5, 3), levels{1, 2})
	})
}
