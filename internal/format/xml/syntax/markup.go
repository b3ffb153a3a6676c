package syntax

import (
	"bytes"
	"encoding/xml"
)

// Kind is a kind of token.
type Kind uint8

// The kinds. A Declaration is the processing instruction whose target is xml.
const (
	StartToken Kind = iota + 1
	EndToken
	TextToken
	CDATAToken
	CommentToken
	InstructionToken
	Declaration
	DirectiveToken
)

// Markup passes over the whole token at i, which starts with "<!" or "<?", inside an element.
func Markup(b []byte, i int) (kind Kind, end int) {
	if kind, end = openMarkup(b, i, true); end == Bad || kind != CDATAToken && kind != CommentToken {
		return kind, end
	}
	if end, closed := section(b, end, kind); closed {
		return kind, end
	}
	return kind, Bad
}

// openMarkup passes over an instruction, a directive, or only the opening mark of a section.
func openMarkup(b []byte, i int, inElement bool) (kind Kind, end int) {
	switch rest := b[i:]; {
	case rest[1] == '?':
		return instruction(b, i, inElement)
	case hasPrefix(rest, CDATAOpen):
		return CDATAToken, i + len(CDATAOpen)
	case hasPrefix(rest, CommentOpen):
		return CommentToken, i + len(CommentOpen)
	case isDirective(rest):
		var boundary Boundary
		if boundary.directive(rest) {
			return DirectiveToken, i + boundary.at
		}
	}
	return DirectiveToken, Bad
}

func isDirective(b []byte) bool { return len(b) > 2 && b[1] == '!' && b[2] != '-' && b[2] != '[' }

// section goes as far as it can inside a CDATA section or a comment, and past its closing mark if it comes to that.
func section(b []byte, i int, kind Kind) (end int, closed bool) {
	mark := CDATAClose
	if kind == CDATAToken {
		i, _ = CDATA(b, i)
	} else {
		i, mark = dashes(b, i), CommentClose
	}
	if hasPrefix(b[i:], mark) {
		return i + len(mark), true
	}
	return i, false
}

// dashes returns the position of the first two dashes, or of what may be their start.
// A comment has them only at its end (XML 1.0, section 2.5).
func dashes(b []byte, i int) int {
	if at := bytes.Index(b[i:], []byte("--")); at >= 0 {
		return i + at
	}
	return i + len(bytes.TrimSuffix(b[i:], []byte("-")))
}

// instruction passes over a processing instruction (XML 1.0, section 2.6) or a declaration (section 2.8).
// The encoding cannot change within an element.
func instruction(b []byte, i int, inElement bool) (kind Kind, end int) {
	targetEnd, _, _ := anyName(b, i+len("<?"))
	if targetEnd == Bad {
		return InstructionToken, Bad
	}
	content, _, closed := bytes.Cut(b[targetEnd:], []byte("?>"))
	if !closed {
		return InstructionToken, Bad
	}
	end = targetEnd + len(content) + len("?>")
	if string(b[i:targetEnd]) != "<?xml" {
		return InstructionToken, end
	}
	if version := parameter(content, "version="); len(version) > 0 && string(version) != "1.0" {
		return Declaration, Bad
	}
	if label := parameter(content, "encoding="); inElement && len(label) > 0 && !bytes.EqualFold(label, []byte("utf-8")) {
		return Declaration, Bad
	}
	return Declaration, end
}

// Encoding returns the encoding that a declaration names, if any.
// Unlike encoding/xml it allows white space around the equals sign (XML 1.0, production 25).
func Encoding(declaration []byte) []byte {
	if label := parameter(declaration, "encoding="); label != nil {
		return label
	}
	_, rest, _ := bytes.Cut(declaration, []byte("encoding"))
	rest, found := bytes.CutPrefix(rest[SkipSpace(rest, 0):], []byte("="))
	rest = rest[SkipSpace(rest, 0):]
	if !found || len(rest) == 0 || rest[0] != '"' && rest[0] != '\'' {
		return nil
	}
	if label, _, closed := bytes.Cut(rest[1:], rest[:1]); closed {
		return label
	}
	return nil
}

// parameter is as loose as encoding/xml: it takes the first quoted text that directly follows key.
func parameter(text []byte, key string) []byte {
	for {
		_, rest, _ := bytes.Cut(text, []byte(key))
		if len(rest) == 0 {
			return nil
		}
		text = rest[1:]
		if rest[0] != '"' && rest[0] != '\'' {
			continue
		}
		if value, _, closed := bytes.Cut(text, rest[:1]); closed {
			return value
		}
		return nil
	}
}

// Content makes the token of a well-formed piece that is no tag. Its bytes are those of *space.
func Content(kind Kind, raw []byte, space *[]byte) xml.Token {
	switch text := (*space)[:0]; kind {
	case TextToken:
		*space = AppendText(text, raw)
		return xml.CharData(*space)
	case CDATAToken:
		*space = AppendCDATA(text, raw[len(CDATAOpen):len(raw)-len(CDATAClose)])
		return xml.CharData(*space)
	case CommentToken:
		*space = append(text, raw[len(CommentOpen):len(raw)-len(CommentClose)]...)
		return xml.Comment(*space)
	case DirectiveToken: // rare, and its comments must be replaced
		directive, _ := xml.NewDecoder(bytes.NewReader(raw)).RawToken()
		return directive
	default:
		targetEnd, _, _ := anyName(raw, len("<?"))
		*space = append(text, raw[SkipSpace(raw, targetEnd):len(raw)-len("?>")]...)
		return xml.ProcInst{Target: string(raw[len("<?"):targetEnd]), Inst: *space}
	}
}
