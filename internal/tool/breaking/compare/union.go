package compare

import (
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file compares interfaces and the variants of unions.

func (c *comparison) interfaces(w, r value) {
	from, to := c.union(c.writer, w.Node), c.union(c.reader, r.Node)
	switch {
	case from == nil && to == nil && (w.Type.NumMethod() > 0 || r.Type.NumMethod() == 0):
		return
	case from == nil || to == nil:
		c.changedKind(w.Node, r.Node)
		return
	case !c.isNew(w.Node, r.Node, nil):
		return
	case from.Key != to.Key && c.format != schema.XML:
		c.within(w.Node, r.Node, "", nil, nil, func() {
			c.report(Kind, "keep the key", "the variant is named by the key %q, and looked for under %q", from.Key, to.Key)
		})
		return
	}
	isFallback := func(v about.Variant) bool { return schema.IsFallback(v.Type) }
	fallback := slices.IndexFunc(to.Variants, isFallback)
	for _, old := range from.Variants {
		at := slices.IndexFunc(to.Variants, func(v about.Variant) bool { return v.Name == old.Name && !isFallback(v) })
		if isFallback(old) {
			at = fallback
		}
		c.within(w.Node, r.Node, old.Name, nil, nil, func() {
			renamed := slices.IndexFunc(to.Variants, func(v about.Variant) bool { return v.Type.String() == old.Type.String() })
			switch {
			case at >= 0:
				c.variants(old.Type, to.Variants[at].Type, from.Key)
			case isFallback(old):
				c.report(Removed, "keep the fallback", "the variants that it has passed on are unknown")
			case renamed >= 0:
				c.report(Variant, "keep the name", "%v is written as %q, and read from %q", old.Type, old.Name, to.Variants[renamed].Name)
			case fallback >= 0:
				c.variants(old.Type, to.Variants[fallback].Type, from.Key)
			default:
				c.report(Variant, `keep the variant, or add one tagged kiln:",fallback"`, "the variant %q is unknown", old.Name)
			}
		})
	}
}

func (c *comparison) variants(from, to schema.Type, key string) {
	w := value{Node: c.writer.Plan.Root(schema.TargetOf(from)), addressable: from.Kind() == reflect.Pointer}
	r := value{Node: c.reader.Plan.Root(schema.TargetOf(to)), addressable: to.Kind() == reflect.Pointer}
	if c.classOf(w) == record && c.classOf(r) == record {
		outer := c.inFallback
		c.inFallback = schema.IsFallback(to)
		c.structs(w, r, key)
		c.inFallback = outer
	} else {
		c.held(w, r)
	}
}
