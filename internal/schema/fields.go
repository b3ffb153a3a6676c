package schema

import (
	"reflect"
	"slices"
)

// A candidate is a field that may yet lose its key to another.
type candidate struct {
	Field
	tagged bool
	// ambiguous says that the field's struct is embedded twice at one depth.
	ambiguous bool
}

// A scope is a struct whose fields are promoted into the one being planned.
type scope struct {
	typ       Type
	path      []Step
	defaults  structOptions
	ambiguous bool
}

// planFields finds a struct's members by Go's rules for embedding, as amended
// by encoding/json: at one depth, a tagged field beats untagged ones.
func (p *Plan) planFields(n *Node) {
	level := []scope{{typ: n.Type, defaults: structOptions{naming: p.dialect.Naming, omitEmpty: p.dialect.OmitEmpty}}}
	visited := map[Type]bool{n.Type: true}
	claimed := map[string]bool{} // keys that a shallower level has used, or fought over

	for len(level) > 0 {
		var found []candidate
		var embedded []scope
		for _, s := range level {
			found, embedded = p.readScope(n, s, found, embedded)
		}
		n.Fields = append(n.Fields, dominant(found, claimed)...)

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

	slices.SortFunc(n.Fields, func(a, b Field) int {
		return slices.CompareFunc(a.Path, b.Path, func(x, y Step) int { return x.Index - y.Index })
	})
	for i := range n.Fields {
		p.planValue(&n.Fields[i])
	}
}

// readScope adds one struct's own fields to found, and the structs that it embeds to embedded.
func (p *Plan) readScope(n *Node, s scope, found []candidate, embedded []scope) ([]candidate, []scope) {
	steps := make([]Step, s.typ.NumField())
	for i := range steps {
		steps[i] = Step{s.typ, i, s.typ.Field(i)}
		if steps[i].Name == "_" {
			n.report(steps[i], s.defaults.read(steps[i].Tag))
		}
	}
	for _, step := range steps {
		target := step.Type
		if target.Kind() == reflect.Pointer && target.Name() == "" {
			target = target.Elem()
		}
		embedsStruct := step.Embedded && target.Kind() == reflect.Struct
		if !step.Exported && !embedsStruct {
			continue
		}
		tag, problems := readFieldTag(step.Tag, p.tagKeys)
		if tag.skip {
			continue
		}
		n.report(step, problems)

		path := append(slices.Clip(s.path), step)
		if embedsStruct && tag.name == "" {
			embedded = append(embedded, scope{typ: target, path: path, defaults: s.defaults})
			continue
		}
		c := candidate{tagged: tag.name != "", ambiguous: s.ambiguous, Field: Field{
			Key:       tag.name,
			Path:      path,
			OmitEmpty: tag.omitEmpty || s.defaults.omitEmpty,
			OmitZero:  tag.omitZero || s.defaults.omitZero,
			Quoted:    tag.quoted && IsScalar(target.Kind()),
		}}
		if !c.tagged {
			c.Key = s.defaults.naming.Apply(step.Name)
		}
		found = append(found, c)
	}
	return found, embedded
}

// dominant returns the fields of one depth that win their keys, and marks all its keys as claimed.
func dominant(found []candidate, claimed map[string]bool) []Field {
	rivals := map[string][]candidate{}
	for _, c := range found {
		if !claimed[c.Key] {
			rivals[c.Key] = append(rivals[c.Key], c)
		}
	}
	var winners []Field
	for key, group := range rivals {
		claimed[key] = true
		if slices.ContainsFunc(group, func(c candidate) bool { return c.tagged }) {
			group = slices.DeleteFunc(group, func(c candidate) bool { return !c.tagged })
		}
		if len(group) == 1 && !group[0].ambiguous {
			winners = append(winners, group[0].Field)
		}
	}
	return winners
}

func (p *Plan) planValue(f *Field) {
	declared := f.Declared()
	if !declared.Exported {
		f.Node = p.node(declared.Type, asSealed)
		return
	}
	f.Node = p.Member(declared.Type)
	value, pointer := declared.Type.Methods()
	f.HasIsZero = f.OmitZero && (value | pointer).Has(IsZero)
}

// A Problem is a mistake in a field's tag.
type Problem struct {
	Field   Step
	Message string
}

func (p Problem) Error() string {
	return "field " + p.Field.Owner.String() + "." + p.Field.Name + ": " + p.Message
}

func (n *Node) report(field Step, messages []string) {
	for _, message := range messages {
		n.problems = append(n.problems, Problem{field, message})
	}
}
