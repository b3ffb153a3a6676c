package wire

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/xml/syntax"
)

// recordedMethod is standardMethod for a recording. The method reads the source wherever that
// has all of the element's content, because encoding/xml fills innerxml only from bytes.
func (d *Decoder) recordedMethod(i int, u xml.Unmarshaler) int {
	r := d.recording
	from, first := r.entries[r.next-1].offset, r.entries[r.next]
	_, isEnd := first.token.(xml.EndElement)
	readAhead := first.offset == from
	if len(r.Source) == 0 || readAhead && !isEnd {
		return d.methodOnTokens(i, u)
	}

	s, err := d.ns.standardDecoder()
	if err != nil {
		return Reject(d, i, kiln.KindLimit, nil, err)
	}
	start, name := d.startElement(), d.innermost()
	written := string(d.src[name.Start:name.End])
	end := d.Skip(i)
	switch {
	case readAhead:
		s.head.WriteString("<" + written + "/>")
	case isEnd && r.Rules.closes(written): // the token after it must not stay in s
		s.head.WriteString("<" + written + "></" + written + ">")
	default:
		s.head.WriteString("<" + written + ">")
		s.body.Reset(r.Source[from:r.offsetAt(end)])
	}
	if _, err = s.Token(); err == nil {
		r.Rules.Apply(s.Decoder) // only now, or AutoClose could end the elements that hold the bindings
		err = s.DecodeElement(&u, &start)
	}
	if err != nil || !s.settle() {
		d.ns.standard = nil
	}
	d.noteUser(i, err)
	return end
}

// closes reports whether an element ends right after its start tag, given its name as it was written.
func (r Rules) closes(written string) bool {
	at, _ := syntax.Name([]byte(written+">"), 0)
	local := written[at:]
	return !r.Strict && slices.ContainsFunc(r.AutoClose, func(name string) bool { return strings.EqualFold(name, local) })
}

// settle makes s ready for another element, if it can. Making a new one for each would repeat all
// the bindings each time. If an outer element's end tag has ended this one, s still holds that tag.
func (s *standardDecoder) settle() bool {
	if s.head.Len()+s.body.Len() > 0 {
		return false
	}
	s.body.Reset(nil)
	Rules{Strict: true}.Apply(s.Decoder)
	s.head.WriteString("<!---->")
	for s.head.Len() > 0 {
		if _, err := s.RawToken(); err != nil {
			return false
		}
	}
	return true
}

// methodOnTokens gives the method a decoder of the element's tokens.
func (d *Decoder) methodOnTokens(i int, u xml.Unmarshaler) int {
	r := d.recording
	start, first := d.startElement(), r.next
	end := d.Skip(i)
	tokens := &resolvedTokens{prefixes: map[string]string{}}
	tokens.add(start)
	for n := first; n < r.next; n++ {
		tokens.add(r.token(n))
	}
	s := xml.NewTokenDecoder(tokens)
	_, err := s.Token() // the element that binds the prefixes
	if err == nil {
		_, err = s.Token()
	}
	if err == nil {
		err = s.DecodeElement(&u, &start)
	}
	d.noteUser(i, err)
	return end
}

// resolvedTokens is a TokenReader of tokens whose names have their namespaces already. A decoder would take
// those for prefixes, so each is replaced by a prefix that no document has, and an element in front binds these.
type resolvedTokens struct {
	prefixes map[string]string // by namespace
	bindings []xml.Attr
	open     []xml.Name
	tokens   []xml.Token
	begun    bool
}

func (t *resolvedTokens) add(token xml.Token) {
	switch tag := token.(type) {
	case xml.StartElement:
		tag = tag.Copy()
		tag.Name.Space = t.prefixOf(tag.Name.Space)
		for n := range tag.Attr {
			name := &tag.Attr[n].Name
			name.Space = t.prefixOf(name.Space)
		}
		t.open, token = append(t.open, tag.Name), tag
	case xml.EndElement:
		last := len(t.open) - 1
		t.open, token = t.open[:last], xml.EndElement{Name: t.open[last]}
	}
	t.tokens = append(t.tokens, token)
}

func (t *resolvedTokens) prefixOf(space string) string {
	prefix, known := t.prefixes[space]
	if !known {
		prefix = "\x00" + space
		t.prefixes[space] = prefix
		t.bindings = append(t.bindings, xml.Attr{Name: xml.Name{Space: declaration, Local: prefix}, Value: space})
	}
	return prefix
}

func (t *resolvedTokens) Token() (xml.Token, error) {
	switch {
	case !t.begun:
		t.begun = true
		return xml.StartElement{Attr: t.bindings}, nil
	case len(t.tokens) == 0:
		return nil, io.EOF
	}
	token := t.tokens[0]
	t.tokens = t.tokens[1:]
	return token, nil
}
