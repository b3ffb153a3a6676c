package syntax

// An Attr has the positions of an attribute's parts.
type Attr struct {
	Name, Local, NameEnd int
	Value, ValueEnd      int
	Escaped              bool // the value needs [AppendText]
}

// Attrs collects the attributes of one tag.
type Attrs struct {
	List []Attr
	// Max bounds the list. A tag with more is Bad, and sets Full.
	Max  int64
	Full bool
}

// TagEnd passes over the rest of a start tag whose name ends at i (XML 1.0, section 3.1). attrs may be nil.
// Like encoding/xml, it needs no space between attributes, and lets a name come twice.
func TagEnd(b []byte, i int, attrs *Attrs) (end int, empty bool) {
	for {
		switch i = SkipSpace(b, i); {
		case i >= len(b):
			return Bad, false
		case b[i] == '>':
			return i + 1, false
		case hasPrefix(b[i:], "/>"):
			return i + 2, true
		}
		local, nameEnd := Name(b, i)
		if nameEnd == Bad {
			return Bad, false
		}
		equals := SkipSpace(b, nameEnd)
		quote := SkipSpace(b, equals+1)
		if quote >= len(b) || b[equals] != '=' || b[quote] != '"' && b[quote] != '\'' {
			return Bad, false
		}
		valueEnd, escaped := characters(b, quote+1, b[quote], false)
		if valueEnd == len(b) || b[valueEnd] != b[quote] {
			return Bad, false
		}
		if attrs != nil {
			attrs.Full = int64(len(attrs.List)) >= attrs.Max
			if attrs.Full {
				return Bad, false
			}
			attrs.List = append(attrs.List, Attr{i, local, nameEnd, quote + 1, valueEnd, escaped})
		}
		i = valueEnd + 1
	}
}

// EndTag passes over the tag at i, if it is the end of an element of that name.
func EndTag(b []byte, i int, name []byte) int {
	nameEnd := i + len("</") + len(name)
	if nameEnd >= len(b) || b[i] != '<' || b[i+1] != '/' || string(b[i+2:nameEnd]) != string(name) {
		return Bad
	}
	if end := SkipSpace(b, nameEnd); end < len(b) && b[end] == '>' {
		return end + 1
	}
	return Bad
}
