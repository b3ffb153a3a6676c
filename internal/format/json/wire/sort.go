package wire

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// A member is one entry of a map being written. It holds no pointer, so it is cheap to sort.
type member struct {
	prefix     uint64 // eight of the key's bytes, in an order that compares as they do
	start, end int    // the key's text in Encoder.names
	index      int    // the order in which it was added
}

const memberSize = 32

// A memberSorter orders members by their text in names, which is followed by a word of spare capacity.
type memberSorter struct {
	names []byte
	spare []member // as long as the longest list
}

// fewMembers is as many as an insertion sort is fastest for.
const fewMembers = 20

func (s *memberSorter) compare(a, b member) int {
	return bytes.Compare(s.names[a.start:a.end], s.names[b.start:b.end])
}

// sort is a radix sort, from the most significant digit on. The keys agree
// before offset, where their prefixes start; beyond its end a key counts as zeros.
func (s *memberSorter) sort(list []member, offset int) {
	if len(list) <= fewMembers {
		s.sortFew(list)
		return
	}
	differing := differingBits(list)
	for ; differing == 0; differing = differingBits(list) {
		offset += 8
		if !s.loadPrefixes(list, offset) {
			// The keys differ only in trailing zeros, or not at all.
			slices.SortFunc(list, s.compare)
			return
		}
	}

	// The digit is the highest eight bits in which the prefixes can differ.
	shift := max(bits.Len64(differing)-8, 0) & 63
	// Each entry is first a count, then where its digit starts, and at last where that ends.
	var ends [256]int
	for n := range list {
		ends[byte(list[n].prefix>>shift)]++
	}
	start := 0
	for digit, count := range &ends {
		ends[digit], start = start, start+count
	}
	for _, m := range list {
		end := &ends[byte(m.prefix>>shift)]
		s.spare[*end] = m
		*end++
	}
	copy(list, s.spare)
	start = 0
	for _, end := range &ends {
		if end-start > 1 {
			s.sort(list[start:end], offset)
		}
		start = end
	}
}

func differingBits(list []member) (differing uint64) {
	for n := range list {
		differing |= list[n].prefix ^ list[0].prefix
	}
	return differing
}

// loadPrefixes reports whether any key goes on to offset.
func (s *memberSorter) loadPrefixes(list []member, offset int) (found bool) {
	for n := range list {
		m := &list[n]
		m.prefix = 0
		if left := m.end - m.start - offset; left > 0 {
			// The word starts within the key, and Members.add has left spare capacity after the last one.
			word := mem.Load64(s.names[:cap(s.names)], m.start+offset)
			if left < 8 {
				word = lowBytes(word, left)
			}
			m.prefix, found = bits.ReverseBytes64(word), true
		}
	}
	return found
}

func (s *memberSorter) sortFew(list []member) {
	for n := 1; n < len(list); n++ {
		next, at := list[n], n
		for ; at > 0 && list[at-1].prefix >= next.prefix; at-- {
			if list[at-1].prefix == next.prefix && s.compare(list[at-1], next) <= 0 {
				break
			}
			list[at] = list[at-1]
		}
		list[at] = next
	}
}

// fewKeys holds the keys of a small map with keys of a string kind, as most are. It stands on the stack, and copies no text.
type fewKeys struct {
	count int
	names [12]string
	order [12]uint8
}

// sorted returns the indexes of the names, in the order of their text if that is wanted.
func (f *fewKeys) sorted(wanted bool) []uint8 {
	var prefixes [len(f.names)]uint64 // in the order so far
	for n, name := range f.names[:f.count] {
		at, prefix := n, prefixOf(name)
		for ; wanted && at > 0 && prefixes[at-1] >= prefix; at-- {
			if prefixes[at-1] == prefix && f.names[f.order[at-1]] < name {
				break
			}
			prefixes[at], f.order[at] = prefixes[at-1], f.order[at-1]
		}
		prefixes[at], f.order[at] = prefix, uint8(n)
	}
	return f.order[:f.count]
}

// prefixOf returns a name's first eight bytes, in an order that compares as they do.
func prefixOf(name string) (prefix uint64) {
	if len(name) >= 8 {
		return bits.ReverseBytes64(mem.LoadString64(name, 0))
	}
	for n := range len(name) {
		prefix |= uint64(name[n]) << ((56 - 8*n) & 63)
	}
	return prefix
}
