package xml_test

import (
	"bytes"
	stdxml "encoding/xml"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/xml"
)

// This file holds the lenient settings, RawToken and NewTokenDecoder against encoding/xml.

var (
	sloppyContent = []string{
		"<br>", "<BR>text", "<br></br>", "<br/>", "<br><v/>", "<n:br>", "<hr><hr>", "<img src=a alt>", "<p>open", "<b><i>x</b>", "<y>7", "<v><v>",
		"AT&T ", "&", "&;", "&nbsp;", "&seven;", "&markup;", "&none;", "&unknown;", "&#xZ;", "&#99999999;", "<!-- &seven; -->", "<![CDATA[&seven;]]>",
	}
	sloppyAttrs = []string{" checked", " k=1", " id=12", " n:k=a-b", " k=", ` k="a&b"`, ` id="&seven;"`, ` other='&markup;'`, " xmlns=u", " xmlns:u=n"}
	endTags     = regexp.MustCompile(`</[\w:-]+>`)
	entities    = map[string]string{"nbsp": "\u00a0", "seven": "7", "markup": "<v>\r\n&amp;]]></v>", "none": "", "lt": "ignored"}
)

// slacken returns data with the mistakes of feeds and of HTML.
func slacken(r *rand.Rand, data []byte) []byte {
	find := func(pattern *regexp.Regexp) []int {
		if all := pattern.FindAllIndex(data, 40); len(all) > 0 {
			return all[r.IntN(len(all))]
		}
		return []int{0, 0}
	}
	data = bytes.Clone(data)
	for range r.IntN(5) {
		switch r.IntN(6) {
		case 0:
			data = mutate(r, data)
		case 1:
			at := find(endTags)
			data = slices.Delete(data, at[0], at[1])
		case 2:
			data = slices.Insert(data, find(names)[1], []byte(sloppyAttrs[r.IntN(len(sloppyAttrs))])...)
		default:
			data = slices.Insert(data, find(tagEnds)[1], []byte(sloppyContent[r.IntN(len(sloppyContent))])...)
		}
	}
	return data
}

// A decoderPair reads the same input with Kiln and with encoding/xml.
type decoderPair struct {
	own       *xml.Decoder
	reference *stdxml.Decoder
}

// tokenFunc hides a decoder's type from NewTokenDecoder.
type tokenFunc func() (xml.Token, error)

func (f tokenFunc) Token() (xml.Token, error) { return f() }

// newDecoderPair reads bytes, or the raw or the resolved tokens of another decoder.
func newDecoderPair(r *rand.Rand, o xml.Options, data []byte) decoderPair {
	source := r.IntN(6)
	tokens := func() xml.TokenReader {
		d := stdxml.NewDecoder(bytes.NewReader(data))
		d.Strict, d.Entity = false, entities
		return []tokenFunc{d.RawToken, d.Token}[source]
	}
	var input io.Reader = bytes.NewReader(data)
	switch source {
	case 0, 1:
		return decoderPair{o.NewTokenDecoder(tokens()), stdxml.NewTokenDecoder(tokens())}
	case 2:
		input = iotest.OneByteReader(input)
	}
	return decoderPair{o.NewDecoder(input), stdxml.NewDecoder(bytes.NewReader(data))}
}

// configure gives both decoders the same fields, which are never all at their defaults.
func (p decoderPair) configure(r *rand.Rand) {
	d := p.own
	d.Strict, d.Entity = r.IntN(8) == 0, entities
	d.AutoClose = [][]string{nil, xml.HTMLAutoClose, xml.HTMLAutoClose, {"br", "Point", "value", "x"}}[r.IntN(4)]
	if !d.Strict && r.IntN(3) == 0 {
		d.Entity = nil
	}
	p.reference.Strict, p.reference.AutoClose, p.reference.Entity = d.Strict, d.AutoClose, d.Entity
}

// isNoReference reports whether encoding/xml has panicked, or has met an encoding, which Kiln treats in its own way.
func isNoReference(err error) bool {
	return err == errPanicked || strings.Contains(fmt.Sprint(err), "CharsetReader")
}

// failsAlike is saysTheSame, but Kiln's own grammar may report a bad character before a second fault in its text.
func failsAlike(err, wantErr error) bool {
	return saysTheSame(err, wantErr) || wantErr != nil && wantErr != io.EOF && isAboutACharacter(err)
}

func TestSloppyValuesAgreeWithTheStandardLibrary(t *testing.T) {
	types := slices.Concat(markup.Types, markup.Held)
	for range 8 { // the methods have the most ways to go wrong
		types = append(types, reflect.TypeFor[markup.Methods](), reflect.TypeFor[markup.OwnMethods]())
	}
	accepted, ran := 0, 0
	for seed := range uint64(rounds.Of(20 * len(types))) {
		typ := types[int(seed)%len(types)]
		referenceType := typ
		if typ == reflect.TypeFor[markup.OwnMethods]() {
			referenceType = reflect.TypeFor[markup.Methods]()
		}
		data := slacken(rand.New(rand.NewPCG(seed, 6)), document(referenceType, seed))
		for name, o := range paths {
			pair := func() decoderPair {
				r := rand.New(rand.NewPCG(seed, 7))
				p := newDecoderPair(r, o, data)
				p.configure(r)
				return p
			}
			p, got, want := pair(), reflect.New(typ).Interface(), reflect.New(referenceType).Interface()
			err := p.own.Decode(got)
			wantErr := standard(func() error { return p.reference.Decode(want) })
			flaw := pair().reference.Decode(new(any))
			if flaw != nil { // which outranks any other error, and leaves the destination alone
				want, wantErr = reflect.New(referenceType).Interface(), flaw
			}
			ran++
			switch {
			case isNoReference(wantErr):
			case err == nil && strings.Contains(fmt.Sprint(wantErr), "did not consume") && bytes.Contains(data, []byte("xmlns")):
				// See TestAMethodsElementMayEndWithAnotherName.
			case !saysTheSame(err, wantErr):
				t.Fatalf("%s, seed %d, %v from %q:\n got the error %v\nwant %v", name, seed, typ, data, err, wantErr)
			case (err == nil || flaw != nil) && dump(got) != dump(want):
				t.Fatalf("%s, seed %d, %v from %q: the value differs %s", name, seed, typ, data, difference(dump(got), dump(want)))
			case err == nil:
				accepted++
			}
		}
	}
	if accepted < ran/3 || accepted > ran*9/10 {
		t.Errorf("%d inputs of %d were accepted, which leaves one side nearly untested", accepted, ran)
	}
}

// A caller is what both decoders can do.
type caller interface {
	markup.Decoder
	RawToken() (xml.Token, error)
	Decode(any) error
	InputOffset() int64
	InputPos() (line, column int)
}

type innerNode struct {
	markup.Node
	Inner []byte `xml:",innerxml"`
}

// callOnce makes a call that a number chooses. start is the last token, if that was a start tag.
func callOnce(d caller, choice int, start *xml.StartElement) (result any, err error) {
	switch v := new(innerNode); {
	case choice == 0:
		return nil, d.Skip()
	case choice == 1:
		return v, d.Decode(v)
	case choice == 2:
		return d.RawToken()
	case choice < 6 && start != nil:
		return v, d.DecodeElement(v, start)
	}
	return d.Token()
}

func TestMixedCallsAgreeWithTheStandardLibrary(t *testing.T) {
	for seed := range uint64(rounds.Of(1500)) {
		r := rand.New(rand.NewPCG(seed, 8))
		data := slacken(r, document(markup.Types[int(seed)%len(markup.Types)], seed))
		p := newDecoderPair(r, xml.Options{}, data)
		p.own.DefaultSpace = []string{"", "urn:default"}[r.IntN(2)]
		p.reference.DefaultSpace = p.own.DefaultSpace
		var start *xml.StartElement
		// The first calls are strict, so that the change comes at any place.
		for call, strictCalls := 0, r.IntN(6); ; call++ {
			if call == strictCalls || call > strictCalls && r.IntN(20) == 0 {
				p.configure(r)
			}
			choice := r.IntN(24)
			got, err := callOnce(p.own, choice, start)
			var want any
			wantErr := standard(func() (err error) {
				want, err = callOnce(p.reference, choice, start)
				return err
			})
			if !isNoReference(wantErr) && !failsAlike(err, wantErr) {
				t.Fatalf("seed %d, call %d of kind %d on %q:\n got the error %v\nwant %v", seed, call, choice, data, err, wantErr)
			}
			if wantErr != nil {
				break
			}
			if got, want := spellCall(p.own, got), spellCall(p.reference, want); got != want {
				t.Fatalf("seed %d, call %d of kind %d on %q: the result differs %s", seed, call, choice, data, difference(got, want))
			}
			start = nil
			if tag, ok := want.(xml.StartElement); ok && choice != 2 {
				start = &tag
			}
		}
	}
}

// spellCall leaves out the column, which Kiln counts in characters.
func spellCall(d caller, result any) string {
	line, _ := d.InputPos()
	spelt := fmt.Sprintf("%q", result) // to which empty bytes are the same as none
	if _, ok := result.(*innerNode); ok {
		spelt = dump(result)
	}
	return fmt.Sprintf("%T %s at %d in line %d", result, spelt, d.InputOffset(), line)
}
