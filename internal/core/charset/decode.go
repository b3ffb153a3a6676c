package charset

import (
	"bytes"
	"fmt"

	"golang.org/x/text/transform"
)

// An Error says that the next bytes are no character of their encoding.
type Error struct {
	Encoding Encoding
	// Cut says that the input ends within the character.
	Cut bool
}

func (e *Error) Error() string {
	if e.Cut {
		return fmt.Sprintf("the text is in %v, and ends within a character", e.Encoding)
	}
	return fmt.Sprintf("the text is read as %v, but has bytes that are no character of that encoding", e.Encoding)
}

// Decode returns text, which has no byte order mark, as UTF-8. With an [*Error] it returns all that
// comes before the bad character. UTF-8 is returned as it is: the parsers check it as they go.
func (e Encoding) Decode(text []byte) ([]byte, error) {
	if e == UTF8 {
		return text, nil
	}
	decoded, _, err := transform.Bytes(e.decoder(), text)
	return decoded, err
}

const replacement = "\ufffd"

// strict stops a decoder at the first U+FFFD that the input does not spell out.
type strict struct {
	transform.Transformer
	encoding Encoding
	// spelled is U+FFFD in the encoding, or nil. The encodings that have it have no shift states.
	spelled []byte
}

func (e Encoding) decoder() *strict {
	s := &strict{Transformer: e.codec.NewDecoder(), encoding: e}
	if spelled, err := e.codec.NewEncoder().Bytes([]byte(replacement)); err == nil {
		s.spelled = spelled
	}
	return s
}

func (s *strict) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	// Never told of the end, the decoder asks for the rest of a cut character and does not replace it.
	written, read, err = s.Transformer.Transform(dst, src, false)
	if good, ok := s.check(dst[:written], src); !ok {
		return good, read, &Error{Encoding: s.encoding}
	}
	if err == transform.ErrShortSrc && atEOF {
		return s.finish(dst, src, written, read)
	}
	return written, read, err
}

// finish decodes the last bytes, which are a cut character unless the decoder only wanted to look ahead.
func (s *strict) finish(dst, src []byte, written, read int) (int, int, error) {
	more, taken, err := s.Transformer.Transform(dst[written:], src[read:], true)
	if _, ok := s.check(dst[written:written+more], src[read:]); !ok || err == transform.ErrShortSrc {
		return written, read, &Error{Encoding: s.encoding, Cut: true}
	}
	return written + more, read + taken, err
}

// check reports whether src spells out each U+FFFD in its text, and else how much text precedes the first that it does not.
func (s *strict) check(text, src []byte) (good int, ok bool) {
	for {
		i := bytes.Index(text[good:], []byte(replacement))
		if i < 0 {
			return len(text), true
		}
		if s.spelled == nil {
			return good + i, false
		}
		// Decoding again, with room for just the text before it, shows which bytes it came from.
		_, read, _ := s.Transformer.Transform(text[good:good+i], src, false)
		src, ok = bytes.CutPrefix(src[read:], s.spelled)
		if !ok {
			return good + i, false
		}
		good += i + len(replacement)
	}
}
