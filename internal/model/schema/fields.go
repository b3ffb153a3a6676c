package schema

import (
	"reflect"
	"slices"
	"strconv"
)

// A candidate is a field that may yet lose its key to another.
type candidate struct {
	Field
	tag fieldTag
	// ambiguous says that the field's struct is embedded twice at one depth.
	ambiguous bool
}

// A scope is a struct whose fields are promoted into the one being planned.
type scope struct {
	typ       Type
	path      []Step
	defaults  structOptions
	ambiguous bool
	hidden    []string // Go names; see Rules.SkipHides
}

// structNotes are what reading a struct's tags turns up beside its members.
type structNotes struct {
	packed PackedStruct
	// nested are the fields tagged embed, as members of their own. A program built before Go 1.27 stores them so.
	nested []Field
}

// planFields finds a struct's members by Go's rules for embedding, as amended
// by encoding/json: at one depth, a tagged field beats untagged ones.
func (p *Plan) planFields(n *Node) {
	level := []scope{{typ: n.Type, defaults: structOptions{naming: p.dialect.Naming, omitEmpty: p.dialect.OmitEmpty}}}
	if p.rules.Foreign {
		level[0].defaults = p.beginForeignStruct(n)
	}
	visited := map[Type]bool{n.Type: true}
	claimed := map[string]bool{} // keys that a shallower level has used, or fought over

	var winners []candidate
	var notes structNotes
	for len(level) > 0 {
		var found []candidate
		var embedded []scope
		for _, s := range level {
			found, embedded = p.readScope(n, &notes, s, found, embedded)
		}
		winners = append(winners, p.dominant(found, claimed)...)
		notes.packed.noteRivals(found, winners)

		level = nil
		for _, s := range embedded {
			if twin := slices.IndexFunc(level, func(other scope) bool { return other.typ == s.typ }); twin >= 0 {
				level[twin].ambiguous = true
			} else if !visited[s.typ] {
				visited[s.typ] = true
				level = append(level, s)
			}
		}
	}

	slices.SortFunc(winners, func(a, b candidate) int {
		if p.rules.CompareFields != nil {
			return p.rules.CompareFields(&a.Field, &b.Field)
		}
		return byDeclaration(a.Field, b.Field)
	})
	for _, c := range winners {
		f := c.Field
		n.report(f.Declared(), p.planValue(&f, c.tag)...)
		if c.tag.unknown {
			n.Unknown = &f
		} else {
			n.Fields = append(n.Fields, f)
		}
	}
	for key := range claimed {
		if key != unknownKey && !slices.ContainsFunc(winners, func(c candidate) bool { return c.Key == key }) {
			n.contested = append(n.contested, key)
		}
	}
	for _, f := range notes.nested {
		if !claimed[f.Key] {
			claimed[f.Key] = true
			f.Node = p.Member(f.Declared().Type)
			n.Fields = append(n.Fields, f)
		}
	}
	n.planAliases(winners)
	if p.choosesForms() {
		n.finishPacked(&notes.packed)
	}
	n.Opaque = p.format.Packed && !p.rules.AllKinds && len(winners) == 0 && hidesAll(n.Type)
}

// byDeclaration puts a promoted field where its struct is embedded.
func byDeclaration(a, b Field) int {
	return slices.CompareFunc(a.Path, b.Path, func(x, y Step) int { return x.Index - y.Index })
}

// hidesAll reports whether a struct has unexported data, and no exported field.
func hidesAll(t Type) bool {
	hides, shows := visibility(t, map[Type]bool{})
	return hides && !shows
}

// visibility reports whether a struct has unexported fields, and whether it has exported ones, its own or promoted.
func visibility(t Type, seen map[Type]bool) (hides, shows bool) {
	seen[t] = true
	for f := range FieldsOf(t) {
		target := TargetOf(f.Type)
		switch promotes := f.Embedded && target.Kind() == reflect.Struct && (f.Tag == "" || !f.Exported); {
		case promotes && seen[target]:
		case promotes:
			hidden, shown := visibility(target, seen)
			hides, shows = hides || hidden, shows || shown
		case f.Exported:
			shows = true
		case !f.holdsOptions():
			hides = true
		}
	}
	return hides, shows
}

// readScope adds one struct's own fields to found, and the structs that it embeds to embedded.
func (p *Plan) readScope(n *Node, notes *structNotes, s scope, found []candidate, embedded []scope) ([]candidate, []scope) {
	structural := p.format.Packed || p.rules.BareKeys // structs may be arrays, and their keys numbers
	steps := slices.Collect(FieldsOf(s.typ))
	p.readStructOptions(n, s.typ, &s.defaults)
	if len(s.path) == 0 {
		n.ToArray = s.defaults.toArray && structural
	}
	hidden := p.skippedNames(steps, s.hidden)
	for _, step := range steps {
		target := TargetOf(step.Type)
		promotes := step.embedsStruct()
		if !step.Exported && !promotes {
			if _, tagged := step.Tag.Lookup(ownTag); tagged && !step.holdsOptions() {
				n.report(step, "kiln tag: the field is not exported, so it is never read or written")
			}
			continue
		}
		tag, problems := p.readFieldTags(step.Tag)
		if p.rules.Skips != nil {
			tag.skip = p.rules.Skips(step.StructField, tag.name, tag.skip) || slices.Contains(s.hidden, step.Name)
		}
		if p.choosesForms() {
			p.applyMessagePackTag(step.StructField, &tag)
			notes.packed.notePackedTag(step, tag)
		}
		if tag.skip && !tag.unknown {
			continue
		}
		n.report(step, problems...)
		if p.isJSONv2() {
			p.applyJSONv2Options(n, step.StructField, &tag)
		} else {
			n.report(step, p.applyJSONv2Tag(step.StructField, &tag)...)
		}

		path := append(slices.Clip(s.path), step)
		if promotes && tag.name == "" && !p.keepsEmbeddedWhole(n, step.StructField) || tag.embed {
			if tag.needsMember() && !p.rules.Foreign {
				n.report(step, "kiln tag: an embedded struct is no member of its own; name it, or tag its fields")
			}
			embedded = append(embedded, scope{typ: target, path: path, defaults: s.defaults, hidden: hidden})
			if tag.embed && !p.isJSONv2() {
				key := Dialect{Naming: s.defaults.naming}.Key(step.Name)
				notes.nested = append(notes.nested, Field{Key: key, Path: path, ReadOnly: true})
			}
			continue
		}
		c := candidate{tag: tag, ambiguous: s.ambiguous, Field: Field{
			Tagged:     tag.name != "",
			Key:        tag.name,
			Path:       path,
			OmitEmpty:  tag.omitEmpty || s.defaults.omitEmpty,
			OmitZero:   tag.omitZero || s.defaults.omitZero,
			Quoted:     tag.quoted && IsScalar(target.Kind()) && !p.format.Packed,
			IntegerKey: (tag.integerKey || s.defaults.integerKeys) && structural && !tag.unknown,
			Required:   tag.required,
			Casing:     tag.casing,
		}}
		switch {
		case tag.unknown:
			c.Key = unknownKey
			if slices.ContainsFunc(s.path, func(way Step) bool { return !way.Exported && way.Type.Kind() == reflect.Pointer }) {
				n.report(step, "kiln tag: the field for unknown members cannot lie behind an unexported embedded pointer")
			}
			if slices.ContainsFunc(found, func(other candidate) bool { return other.tag.unknown }) {
				n.report(step, "kiln tag: a struct can have only one field for unknown members")
			}
		case c.IntegerKey:
			number, err := strconv.ParseInt(c.Key, 10, 64)
			if _, tooLarge := strconv.ParseUint(c.Key, 10, 64); err != nil && tooLarge == nil && n.KeyKind == reflect.Uint64 {
				break
			}
			c.Key = strconv.FormatInt(number, 10)
			if err != nil {
				n.report(step, "with keyasint, its tag must name an integer key")
			}
		case !c.Tagged:
			c.Key = Dialect{Naming: s.defaults.naming, Rules: p.rules, Switches: p.dialect.Switches}.Key(step.Name)
		}
		found = append(found, c)
	}
	return found, embedded
}

// unknownKey is no tag's name. With it, the shallowest field for unknown members wins as any other does.
const unknownKey = ",unknown"

// dominant returns the fields of one depth that win their keys, and marks all its keys as claimed.
func (p *Plan) dominant(found []candidate, claimed map[string]bool) []candidate {
	rivals := map[string][]candidate{}
	for _, c := range found {
		if !claimed[c.Key] {
			rivals[c.Key] = append(rivals[c.Key], c)
		}
	}
	var winners []candidate
	for key, group := range rivals {
		claimed[key] = true
		if p.rules.FirstRivalWins {
			winners = append(winners, group[0])
			continue
		}
		if slices.ContainsFunc(group, func(c candidate) bool { return c.Tagged }) {
			group = slices.DeleteFunc(group, func(c candidate) bool { return !c.Tagged })
		}
		if len(group) == 1 && !group[0].ambiguous {
			winners = append(winners, group[0])
		}
	}
	return winners
}

// planValue plans a field's type, and applies the options that depend on it.
func (p *Plan) planValue(f *Field, tag fieldTag) (problems []string) {
	declared := f.Declared()
	if !declared.Exported {
		f.Node = p.node(declared.Type, asSealed, Style{})
		return nil
	}
	style, err := p.checkStyle(withLenientStyle(tag, declared.Type), declared.Type)
	f.Node = p.node(declared.Type, asMember, style)
	if err == nil && tag.hasDefault {
		f.Default, err = parseDefault(tag.defaultText, declared.Type)
	}
	switch {
	case err != nil:
		problems = append(problems, "kiln tag: "+err.Error())
	case tag.required && tag.hasDefault:
		problems = append(problems, "kiln tag: a field cannot both be required and have a default")
	case tag.unknown && tag.aliases != nil:
		problems = append(problems, "kiln tag: the field for unknown members has no key, so alias cannot apply")
	case tag.unknown && tag.style.NoCopy:
		problems = append(problems, "kiln tag: unknown members never point into the input, so nocopy cannot apply")
	case tag.unknown && (f.Tracked() || !holdsMembers(f.Node)):
		problems = append(problems, "kiln tag: unknown is for a plain map with string keys, which is not required")
	}
	if f.Tracked() && !p.rules.RequiredByKey || f.Node.Builtin == Opt || tag.unknown {
		// A zero that was left out would read back as missing, or as the default.
		f.OmitEmpty, f.OmitZero = false, false
	}
	f.Quoted = (f.Quoted || tag.quoted && p.quotesOpt(f.Node)) && style.Format == ""
	value, pointer := declared.Type.Methods()
	f.HasIsZero = f.OmitZero && (value | pointer).Has(IsZero)
	if p.rules.PlanOmission != nil {
		p.rules.PlanOmission(p.dialect, f)
	}
	f.OptLacksOmitZero = f.Node.Builtin == Opt && !tag.sharedOmitZero
	return problems
}

func holdsMembers(n *Node) bool {
	if n.Kind != reflect.Map || n.Encode != NoMethod || n.Decode != NoMethod {
		return false
	}
	_, methods := n.Type.Key().Methods()
	return n.Type.Key().Kind() == reflect.String && methods == NoMethod
}
