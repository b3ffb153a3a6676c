package input

import (
	"fmt"
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/format/xml/wire"
)

// maxAmplification is how many bytes entities may add for each byte of a stream, beyond MaxBytes.
// Without it, an Entity map that is filled from a DTD would make the time for many small tokens quadratic.
const maxAmplification = 100

// A meter gives a Reader's unread bytes to a decoder of encoding/xml, which knows no limits.
// It fails at the byte from which that decoder would build too large a token.
type meter struct {
	r *Reader
	// prelude is given first, and is no part of the stream.
	prelude []byte
	// given counts the unread bytes that the decoder has had, and consumed those before them.
	given    int
	consumed int64
	// growth is what entities have added to the unread bytes, and totalGrowth to the whole stream.
	growth, totalGrowth int64

	token tokenState
}

// tokenState is what a meter knows of the token that is being read. Positions are in the unread bytes.
type tokenState struct {
	start    int
	entities map[string]string
	// reference is the position after the last ampersand, or 0 once a semicolon has followed it.
	reference int
	// words counts the runs of a tag that are not quoted, of which each attribute has one or two.
	words  int64
	inWord bool
	quote  byte
}

func (m *meter) startToken(start int, entities map[string]string) {
	m.token = tokenState{start: start, entities: entities}
}

// release is told that n bytes are consumed.
func (m *meter) release(n int) {
	m.given, m.consumed, m.growth = m.given-n, m.consumed+int64(n), 0
}

// Read is there because the decoder wants an io.Reader. It calls only ReadByte.
func (m *meter) Read(p []byte) (n int, err error) {
	if len(p) == 0 {
		return 0, nil
	}
	if p[0], err = m.ReadByte(); err != nil {
		return 0, err
	}
	return 1, nil
}

func (m *meter) ReadByte() (byte, error) {
	if len(m.prelude) > 0 {
		c := m.prelude[0]
		m.prelude = m.prelude[1:]
		return c, nil
	}
	if m.given == len(m.r.buffer.Unread()) {
		if more, err := m.r.fill(); err != nil {
			return 0, err
		} else if !more {
			return 0, io.EOF
		}
	}
	b := m.r.buffer.Unread()
	c := b[m.given]
	m.given++
	if token := b[m.token.start:m.given]; len(token) > 1 && token[0] == '<' {
		if token[1] == '!' || token[1] == '?' { // which has neither attributes nor references
			return c, nil
		}
		if err := m.countWords(c); err != nil {
			return 0, err
		}
	}
	switch {
	case c == '&':
		m.token.reference = m.given
	case c == ';' && m.token.reference > 0:
		return c, m.expand(b[m.token.reference : m.given-1])
	}
	return c, nil
}

// countWords follows a byte of a tag. An attribute of two bytes takes many times that in memory.
func (m *meter) countWords(c byte) error {
	t := &m.token
	wasInWord := t.inWord
	t.inWord = false
	switch {
	case t.quote != 0:
		if c == t.quote {
			t.quote = 0
		}
	case c == '"' || c == '\'':
		t.quote = c
	case c > ' ' && c != '=':
		t.inWord = true
	}
	if !t.inWord || wasInWord {
		return nil
	}
	t.words++
	const others = 2 // the element's name, and the bracket that ends the tag
	if t.words-others > wire.MaxAttrs(m.r.limits.MaxMemory) {
		return m.fail(outOfMemory(m.r.limits.MaxMemory))
	}
	return nil
}

// expand counts what the decoder is about to put in the place of a reference.
func (m *meter) expand(name []byte) error {
	m.token.reference = 0
	growth := int64(len(m.token.entities[string(name)]) - len("&;") - len(name))
	if growth <= 0 {
		return nil
	}
	m.growth, m.totalGrowth = m.growth+growth, m.totalGrowth+growth
	if err := m.checkLength(m.given); err != nil {
		return err
	}
	switch limits := m.r.limits; {
	case m.growth > limits.MaxMemory:
		return m.fail(outOfMemory(limits.MaxMemory))
	case m.totalGrowth-maxAmplification*(m.consumed+int64(m.given)) > limits.MaxBytes:
		err := fmt.Errorf("xml: entities have added more than Limits.MaxBytes (%d) and %d times the length of the input", limits.MaxBytes, maxAmplification)
		return m.fail(&kiln.Error{Kind: kiln.KindLimit, Err: err})
	}
	return nil
}

// checkLength holds the first n unread bytes, with their entities replaced, to MaxBytes.
func (m *meter) checkLength(n int) error {
	if maxBytes := m.r.limits.MaxBytes; int64(n)+m.growth > maxBytes {
		return m.r.fail(codec.TooLong("xml", maxBytes))
	}
	return nil
}

// fail ends the stream at the token that is being read.
func (m *meter) fail(err *kiln.Error) error {
	err.Offset = int64(m.token.start)
	return m.r.fail(err)
}
