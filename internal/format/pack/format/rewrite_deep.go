package format

import (
	"bytes"
	"slices"
)

// shallow is the depth down to which Canonical writes a container first, and then moves its parts
// into order. That is the quicker way, but it moves each byte once for every container around it.
const shallow = 16

// A span is what only the end of a container tells.
type span struct{ start, end, count int }

// measure records the spans of the containers in the value at b[i], in the order of their starts, and returns its end.
func (r *Rewriter) measure(b []byte, i int) (end int) {
	h, _ := r.format.Head(b, i)
	if h.Kind == Tag {
		return r.measure(b, h.Next)
	} else if h.Kind != Array && h.Kind != Map {
		return r.format.Skip(b, i, 0, r.symbols)
	}
	own, count := len(r.spans), 0
	r.spans = append(r.spans, span{})
	for end = h.Next; h.Open && b[end] != Break || uint64(count) < h.Value; count++ {
		end = r.measure(b, end)
		if h.Kind == Map {
			end = r.measure(b, end)
		}
	}
	if h.Open {
		end++
	}
	r.spans[own] = span{i, end, count}
	return end
}

func (r *Rewriter) spanAt(i int) span {
	n, _ := slices.BinarySearchFunc(r.spans, i, func(s span, start int) int { return s.start - start })
	return r.spans[n]
}

// skip returns the end of a value that has been measured.
func (r *Rewriter) skip(b []byte, i int) (end int) {
	switch h, _ := r.format.Head(b, i); h.Kind {
	case Tag:
		return r.skip(b, h.Next)
	case Array, Map:
		return r.spanAt(i).end
	}
	return r.format.Skip(b, i, 0, r.symbols)
}

// deepContainer writes the container at b[start] in canonical form, each part at once in its place.
func (r *Rewriter) deepContainer(dst, b []byte, start int, h *Head) (_ []byte, end int) {
	if r.depth == shallow {
		r.spans = r.spans[:0]
		r.measure(b, start)
	}
	s, i := r.spanAt(start), h.Next
	if h.Kind == Map {
		return r.sortedMembers(r.format.AppendHead(dst, MapLead, uint64(s.count)), b, i, s.count), s.end
	}
	dst = r.format.AppendHead(dst, ArrayLead, uint64(s.count))
	for range s.count {
		dst, i = r.value(dst, b, i, false)
	}
	return dst, s.end
}

// sortedMembers sorts the keys of the members from b[i] on before it writes any value.
func (r *Rewriter) sortedMembers(dst, b []byte, i, count int) []byte {
	first, firstKey := len(r.members), len(r.keys)
	for range count {
		// Until it is written, a member has its key in r.keys, and ends where its value starts in b.
		start := len(dst)
		dst, i = r.value(dst, b, i, true)
		r.members = append(r.members, member{len(r.keys), len(r.keys) + len(dst) - start, i})
		r.keys, dst, i = append(r.keys, dst[start:]...), dst[:start], r.skip(b, i)
	}
	slices.SortFunc(r.members[first:], func(x, y member) int {
		a, b := r.keys[x.key:x.value], r.keys[y.key:y.value]
		if order := r.compareKeys(a, b); order != 0 {
			return order
		}
		return bytes.Compare(a, b)
	})
	for n := first; n < first+count; n++ {
		m, key := r.members[n], len(dst)
		dst = append(dst, r.keys[m.key:m.value]...)
		value := len(dst)
		dst, _ = r.value(dst, b, m.end, false)
		r.members[n] = member{key, value, len(dst)}
	}
	r.sort(dst, r.members[first:]) // which moves them only where equal keys leave the order to the values
	r.members, r.keys = r.members[:first], r.keys[:firstKey]
	return dst
}
