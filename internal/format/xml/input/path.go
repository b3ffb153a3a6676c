package input

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// A Path leads from the outermost element to those that are wanted. An empty name matches any.
type Path struct {
	names []xml.Name
	// found counts the wanted elements within the one that holds them now.
	found int
	// good is the stream's last offset so far at which a wanted element could have followed.
	good int64
	// HadRoot says that an outermost element has been met, and Within that Seek has stopped in a wanted one.
	HadRoot, Within bool
}

// AnyPath returns the path of all the elements at a depth.
func AnyPath(depth int) Path { return Path{names: make([]xml.Name, depth)} }

// ParsePath reads names that are written as in a tag: "name", or "namespace name".
func ParsePath(steps []string) (p Path, err error) {
	for _, step := range steps {
		name := xml.Name{Local: step}
		if space, local, found := strings.Cut(step, " "); found {
			name = xml.Name{Space: space, Local: local}
		}
		if !syntax.IsName(name.Local) {
			return p, fmt.Errorf(`xml: %q in the path is no element's name; give each step by itself, without a prefix, as "name" or "namespace name"`, step)
		}
		p.names = append(p.names, name)
	}
	return p, nil
}

// Steps returns the way to the element that Seek has found last, without the outermost.
func (p *Path) Steps(e *Element) (steps []place.Step) {
	if len(p.names) < 2 {
		return nil
	}
	for _, name := range p.names[1 : len(p.names)-1] {
		steps = append(steps, place.Step{Key: name.Local, IsKey: true})
	}
	local, end := syntax.Name(e.Text, len("<"))
	return append(steps, place.Step{Key: string(e.Text[local:end]), IsKey: true}, place.Step{Index: p.found - 1})
}

// Seek finds the next element of a path, and skips all others. Text outside any element is an error.
// The cause of an error for a stream that ends too early is a [kiln.TruncatedError].
func (r *Reader) Seek(e *Element, path *Path) error {
	err := r.seek(e, path)
	if own := r.Own(err); own != nil && r.cut {
		own.Err = &kiln.TruncatedError{Offset: path.good, Err: own.Err}
	}
	return err
}

func (r *Reader) seek(e *Element, path *Path) error {
	r.begin()
	for {
		depth := r.checker.Depth()
		if depth == len(path.names)-1 && !r.checker.Unfinished() {
			path.good = r.sourceOffset()
		}
		p, err := r.next()
		switch {
		case err != nil:
			return err
		case p.Kind == syntax.StartToken:
			if found, err := r.follow(e, path, p, depth); found || err != nil {
				return err
			}
			continue
		case depth == 0 && (p.Kind == syntax.TextToken || p.Kind == syntax.CDATAToken):
			if at := skipBlank(r.buffer.Unread()[:p.End]); at < p.End {
				return r.fail(syntax.Errorf(at, "there is text outside any element, so the input is no XML"))
			}
		}
		if err := r.consume(p); err != nil {
			return err
		}
	}
}

// skipBlank also passes the byte order marks of documents that have been joined.
func skipBlank(text []byte) int {
	const mark = "\uFEFF"
	i := syntax.SkipSpace(text, 0)
	for len(text)-i >= len(mark) && string(text[i:i+len(mark)]) == mark {
		i = syntax.SkipSpace(text, i+len(mark))
	}
	return i
}

// follow takes, enters or skips the element that starts with p.
func (r *Reader) follow(e *Element, path *Path, p syntax.Piece, depth int) (found bool, err error) {
	want, isLast := path.names[depth], depth == len(path.names)-1
	have := r.buffer.Unread()[p.Local:p.NameEnd]
	matches := want.Local == "" || string(have) == want.Local
	if matches && (want.Space != "" || !isLast) {
		name, err := r.declare(p)
		if err != nil {
			return false, err
		}
		matches = want.Space == "" || r.Namespaces.In(r.buffer.Unread(), name, true, want.Space)
	}
	if !matches || isLast || p.Empty {
		r.Namespaces.Leave(depth)
	}
	path.HadRoot = true
	switch {
	case matches && isLast:
		err = r.take(e, p, depth)
		path.found, path.Within = path.found+1, err != nil
		return true, err
	case matches:
		r.buffer.Consume(p.End)
		path.found = 0
		return false, nil
	case depth == 0:
		wanted := strings.TrimSpace(want.Space + " " + want.Local)
		return false, r.fail(&kiln.Error{Kind: kiln.KindTypeMismatch, Err: fmt.Errorf("xml: the path starts with %q, but the outermost element <%s> is not that", wanted, excerpt.Of(have))})
	}
	r.buffer.Consume(p.End)
	return false, r.discard(depth)
}

// NoElement returns the error for a stream that has ended without an element.
func (r *Reader) NoElement() error {
	err := syntax.Errorf(0, "the input has no element: %w", io.ErrUnexpectedEOF)
	err.Err = &kiln.TruncatedError{Err: err.Err}
	return r.fail(err)
}
