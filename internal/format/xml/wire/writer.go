package wire

import (
	"encoding/xml"
	"errors"
	"fmt"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// A Writer adds tokens and whole values to an Encoder's output, for a user: as a
// stream, or inside a MarshalXML method. What fails adds nothing.
type Writer struct {
	e    *Encoder
	i    int
	open []xml.Name

	// The rest is for a stream, which holds an Encoder only while it has output or open elements.
	engine  EncodeEngine
	options EncodeOptions
	started bool
	clashes int
}

// NewWriter returns the writer of a stream.
func NewWriter(engine EncodeEngine, options EncodeOptions) Writer {
	return Writer{engine: engine, options: options}
}

// hold makes sure that there is an Encoder, and fails if the method that was given w has returned.
func (w *Writer) hold() *kiln.Error {
	switch {
	case w.e != nil:
	case w.engine == nil:
		return misuse(errors.New("xml: the Encoder is used after its MarshalXML method has returned"))
	default:
		w.e = NewEncoder(nil, w.engine, &w.options)
		w.e.layout.started, w.e.scope.clashes, w.e.scope.used = w.started, w.clashes, w.clashes > 0
	}
	return nil
}

// Pending returns the output of a stream that has not been sent.
func (w *Writer) Pending() []byte {
	if w.e == nil {
		return nil
	}
	return w.e.call.Output(w.i)
}

// Sent forgets the pending output.
func (w *Writer) Sent() {
	w.i = 0
	if w.e != nil && len(w.open) == 0 {
		w.started, w.clashes = w.e.layout.started, w.e.scope.clashes
		Release(w.e)
		w.e = nil
	}
}

// Unclosed returns the name of the innermost element that a token has opened, or "".
func (w *Writer) Unclosed() string {
	if len(w.open) == 0 {
		return ""
	}
	return w.open[len(w.open)-1].Local
}

// Indent sets the layout of what follows.
func (w *Writer) Indent(prefix, indent string) {
	w.options.Prefix, w.options.Indent = prefix, indent
	if w.e != nil {
		w.e.layout.prefix, w.e.layout.indent = prefix, indent
		w.e.setLimit()
	}
}

// Value writes v, in an element that starts with start unless that is nil.
func (w *Writer) Value(v any, start *xml.StartElement) *kiln.Error {
	k := &nameless
	if start != nil {
		if start.Name.Local == "" {
			return misuse(errors.New("xml: EncodeElement of StartElement with missing name"))
		}
		k = new(givenKey(*start))
	}
	return w.attempt(func(e *Encoder) int {
		if w.engine != nil {
			e.origin = w.i
		}
		return EncodeAny(e, w.i, k, v)
	})
}

// attempt keeps what write adds, or else puts everything back as it was.
func (w *Writer) attempt(write func(*Encoder) int) *kiln.Error {
	if err := w.hold(); err != nil {
		return err
	}
	e := w.e
	depth, layout, clashes, hidden, origin, returned := e.depth, e.layout, e.scope.clashes, e.scope.hidden, e.origin, false
	defer func() { // since w's user may recover from a panic, and go on
		e.origin = origin
		if returned && e.call.Err == nil {
			return
		}
		e.call.Err, e.call.Disordered = nil, e.call.Disordered || !returned
		e.depth, e.layout, e.scope.clashes, e.scope.hidden, e.standard = depth, layout, clashes, hidden, nil
		e.scope.leave(depth)
		e.setLimit()
	}()
	end := write(e)
	returned = true
	if e.call.Err == nil {
		w.i = end
	}
	return e.call.Err
}

// Token writes one token.
func (w *Writer) Token(t xml.Token) *kiln.Error {
	if err := w.hold(); err != nil {
		return err
	}
	switch t := t.(type) {
	case xml.StartElement:
		return w.start(t)
	case xml.EndElement:
		return w.end(t.Name)
	case xml.CharData: // which, unlike a field, keeps its newlines
		for line := range strings.Lines(mem.String(t)) {
			text := strings.TrimSuffix(line, "\n")
			w.i = w.e.put(w.e.escape(w.i, text), line[len(text):])
		}
		return nil
	}
	// The others are rare, and have nothing to do with the state.
	output, err := w.e.borrow(w.i, func(standard *xml.Encoder) error { return standard.EncodeToken(t) })
	if err != nil {
		return misuse(err)
	}
	w.i = w.e.put(w.i, mem.String(output))
	return nil
}

func (w *Writer) start(t xml.StartElement) *kiln.Error {
	if t.Name.Local == "" {
		return misuse(errors.New("xml: start tag with no name"))
	}
	err := w.attempt(func(e *Encoder) int { return e.Content(e.startTag(w.i, new(givenKey(t)))) })
	if err == nil {
		w.open = append(w.open, t.Name)
	}
	return err
}

func (w *Writer) end(name xml.Name) *kiln.Error {
	last := len(w.open) - 1
	switch {
	case name.Local == "":
		return misuse(errors.New("xml: end tag with no name"))
	case last < 0:
		return misuse(fmt.Errorf("xml: end tag </%s> without start tag", name.Local))
	case w.open[last].Local != name.Local:
		return misuse(fmt.Errorf("xml: end tag </%s> does not match start tag <%s>", name.Local, w.open[last].Local))
	case w.open[last] != name:
		return misuse(fmt.Errorf("xml: end tag </%s> in namespace %s does not match start tag <%[1]s> in namespace %[3]s", name.Local, name.Space, w.open[last].Space))
	}
	w.i, w.open = w.e.endTag(w.i, name.Local), w.open[:last]
	return nil
}

func misuse(err error) *kiln.Error { return &kiln.Error{Kind: kiln.KindUsage, Err: err} }
