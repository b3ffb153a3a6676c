package schema

import (
	"cmp"
	"reflect"
	"strings"
)

// This file knows how tinylib/msgp and vmihailenco/msgpack see a struct. Both read the tag
// msgpack, msgp reads msg too, and neither reads json unless it is told to.

const aliasOption = "alias:"

// messagePackTagOf returns a msgpack or msg tag, as its own library reads it.
func messagePackTagOf(tag reflect.StructTag) (t sharedTag, ok bool) {
	if text, ok := tag.Lookup("msgpack"); ok {
		return parseMessagePackTag(text), true
	}
	text, ok := tag.Lookup("msg")
	return splitTag(text), ok
}

// parseMessagePackTag follows vmihailenco/msgpack: a name may stand in single quotes or give way to an alias, and spaces do not count.
func parseMessagePackTag(text string) sharedTag {
	name, rest, _ := strings.Cut(text, ",")
	name = strings.TrimSpace(name)
	if quoted, ok := strings.CutPrefix(text, "'"); ok && strings.Contains(quoted, "'") {
		name, rest, _ = strings.Cut(quoted, "'")
	} else if strings.HasPrefix(name, aliasOption) {
		name, rest = "", text
	}
	options := strings.Split(rest, ",")
	for i := range options {
		options[i] = strings.TrimSpace(options[i])
	}
	return sharedTag{name, options}
}

// applyMessagePackTag adds to t what only those libraries' tags can say, if one of them names the field.
func (p *Plan) applyMessagePackTag(field StructField, t *fieldTag) {
	key, _ := p.formatTag(field.Tag)
	own, tagged := messagePackTagOf(field.Tag)
	if !tagged || key != "msgpack" && key != "msg" || t.skip || t.unknown {
		return
	}
	t.omitEmpty = t.omitEmpty || own.has("omitempty")
	for _, option := range own.options {
		if alias, ok := strings.CutPrefix(option, aliasOption); ok {
			t.foreignAliases = append(t.foreignAliases, strings.Trim(alias, "'"))
		}
	}
	switch embedded := field.embedsStruct(); {
	case own.name == "-":
		t.unwritable = `its own library leaves out a field named "-", whatever options follow; drop the options`
	case embedded && t.name == "" && own.has("noinline"):
		t.unwritable = `noinline needs a name before it, as in msgpack:"` + field.Name + `,noinline"`
	case embedded && t.name != "" && own.has("inline", "flatten") && !own.has("noinline"):
		t.unwritable = "a struct with a name is nested, and one with inline or flatten is not; drop one of the two"
	case !embedded && own.name != t.name:
		// Data that has been stored has the tag's first word as its key, quotes and all.
		t.name, t.foreignAliases = own.name, append(t.foreignAliases, t.name)
	}
}

// A messagePackSurvey is what those libraries make of a struct.
type messagePackSurvey struct {
	// keys are those that either may write, but for the fields that a json tag leaves out.
	keys []string
	// tagged says that some field has a tag of theirs.
	tagged  bool
	asArray bool
}

func surveyMessagePack(t Type) messagePackSurvey {
	var s messagePackSurvey
	s.add(t, map[Type]bool{})
	return s
}

func (s *messagePackSurvey) add(t Type, seen map[Type]bool) {
	seen[t] = true
	for f := range FieldsOf(t) {
		tag, tagged := messagePackTagOf(f.Tag)
		s.tagged = s.tagged || tagged
		s.asArray = s.asArray || f.Name == messagePackOptionsField && tag.has("as_array", "asArray")
		embedded := f.embedsStruct()
		if !f.Exported && !embedded || tag.name == "-" || !tagged && f.Tag.Get("json") == "-" {
			continue
		}
		// msgp nests an embedded struct, and so does vmihailenco/msgpack if one of its keys is taken.
		if !embedded || !tag.has("inline", "flatten") {
			s.keys = append(s.keys, cmp.Or(tag.name, f.Name))
		}
		if strings.Contains(tag.name, ":") { // which vmihailenco/msgpack takes for an option, unless it is in quotes
			s.keys = append(s.keys, f.Name)
		}
		// Otherwise that library inlines it, even if it has a name.
		if target := TargetOf(f.Type); embedded && !tag.has("noinline") && !seen[target] {
			s.add(target, seen)
		}
	}
}

// messagePackOptionsField is the field on which vmihailenco/msgpack looks for a struct's options.
const messagePackOptionsField = "_msgpack"
