package xml_test

import (
	"bytes"
	stdxml "encoding/xml"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/charset"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/xml"
)

// This file holds one call of Kiln against the same call of encoding/xml.

// saysTheSame reports whether an error has the standard one's message, but for those that Kiln words itself.
func saysTheSame(got, want error) bool {
	if got == nil || want == nil || got == io.EOF || want == io.EOF {
		return got == want
	}
	if syntax, ok := want.(*stdxml.SyntaxError); ok {
		own, ok := got.(*xml.SyntaxError)
		return ok && own.Msg == excerpt.Message(syntax.Msg) && own.Line == syntax.Line
	}
	message := want.Error()
	switch {
	case strings.HasPrefix(message, "unknown type "), strings.HasPrefix(message, "cannot unmarshal into "):
		message = "cannot unmarshal into "
	case strings.HasPrefix(message, "xml: bad type for comment field"):
		message = "xml: bad type for comment field"
	case strings.HasPrefix(message, "strconv.") && len(message) > excerpt.MaxText: // Kiln cuts the text that it quotes
		message = message[:excerpt.MaxText]
	}
	return strings.Contains(got.Error(), message)
}

func compareMarshal(t *testing.T, v any, prefix, indent string) {
	t.Helper()
	want, wantErr := standardMarshal(v, prefix, indent)
	var messages []string
	for name, o := range paths {
		o.Prefix, o.Indent = prefix, indent
		got, err := o.Marshal(v)
		messages = append(messages, fmt.Sprint(string(got), err))
		switch {
		case wantErr == errPanicked:
		case !saysTheSame(err, wantErr):
			t.Fatalf("%s, %T: got the error %v, want %v\n%.1000s", name, v, err, wantErr, dump(v))
		case !bytes.Equal(got, want):
			t.Fatalf("%s, %T: the output differs %s", name, v, difference(string(got), string(want)))
		}
	}
	if messages[0] != messages[1] {
		t.Fatalf("%T: the two paths differ %s", v, difference(messages[0], messages[1]))
	}
}

// firstFlaw returns the error that encoding/xml finds before the end of the first element.
func firstFlaw(data []byte) error {
	return stdxml.Unmarshal(data, new(any))
}

// needsCharset reports whether Kiln may read the input where encoding/xml, by design, does not.
func needsCharset(data []byte) bool {
	marked, _ := charset.Marked(data)
	if marked.Wide() || len(data) >= charset.MaxMark && bytes.IndexByte(data[:2], 0) >= 0 {
		return true
	}
	var err error
	for d := stdxml.NewDecoder(bytes.NewReader(data)); err == nil; {
		_, err = d.Token()
	}
	return strings.Contains(err.Error(), "CharsetReader")
}

// compareUnmarshal decodes data into what each call of fresh points to. reference is that for encoding/xml.
func compareUnmarshal(t *testing.T, data []byte, fresh, reference func() any) (accepted bool) {
	t.Helper()
	want := reference()
	wantErr := standard(func() error { return stdxml.Unmarshal(data, want) })
	flaw := firstFlaw(data)
	if flaw != nil { // which outranks any other error, and leaves the destination alone
		want, wantErr = fresh(), flaw
	}
	comparable := wantErr != errPanicked && (flaw == nil || !needsCharset(data))

	var outcomes []string
	check := func(name string, decode func(v any) error) {
		got := fresh()
		err := decode(got)
		outcome := dump(got)
		switch {
		case !comparable:
		case name == "stream" && flaw != nil && isAboutACharacter(err):
			// It does not wait for the end of a text, where encoding/xml may find a second fault.
		case !saysTheSame(err, wantErr):
			t.Fatalf("%s, %T from %q:\n got the error %v\nwant %v", name, got, data, err, wantErr)
		case (err == nil || flaw != nil) && outcome != dump(want):
			t.Fatalf("%s, %T from %q: the value differs %s", name, got, data, difference(outcome, dump(want)))
		}
		if own, ok := errors.AsType[*kiln.Error](err); ok && flaw == nil {
			outcome += fmt.Sprint(own, own.Kind, own.Offset, own.Type)
		}
		if outcomes = append(outcomes, outcome); outcome != outcomes[0] {
			t.Fatalf("%s, %T from %q: Kiln's own results differ %s", name, got, data, difference(outcome, outcomes[0]))
		}
	}
	for name, o := range paths {
		check(name, func(v any) error { return o.Unmarshal(data, v) })
	}
	check("stream", func(v any) error { return xml.NewDecoder(bytes.NewReader(data)).Decode(v) })
	return wantErr == nil
}

func isAboutACharacter(err error) bool {
	syntax, ok := err.(*xml.SyntaxError)
	return ok && (syntax.Msg == "invalid UTF-8" || strings.HasPrefix(syntax.Msg, "illegal character code"))
}

// compareTokens reads data whole, and byte by byte.
func compareTokens(t *testing.T, data []byte) {
	t.Helper()
	if needsCharset(data) {
		return
	}
	data = bytes.TrimLeft(data, "\ufeff") // which is text to encoding/xml
	for _, r := range []io.Reader{bytes.NewReader(data), iotest.OneByteReader(bytes.NewReader(data))} {
		d, reference := xml.NewDecoder(r), stdxml.NewDecoder(bytes.NewReader(data))
		for {
			got, err := d.Token()
			want, wantErr := reference.Token()
			if wantErr != nil {
				if !saysTheSame(err, wantErr) && (wantErr == io.EOF || !isAboutACharacter(err)) {
					t.Fatalf("%q: got the error %v, want %v", data, err, wantErr)
				}
				break
			}
			if err != nil || reflect.TypeOf(got) != reflect.TypeOf(want) || fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) || d.InputOffset() != reference.InputOffset() {
				t.Fatalf("%q: got %T %q and the error %v at %d\nwant %T %q at %d", data, got, got, err, d.InputOffset(), want, want, reference.InputOffset())
			}
		}
	}
}
