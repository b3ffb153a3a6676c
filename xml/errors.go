package xml

import (
	stdxml "encoding/xml"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/xml/syntax"
)

// detail is what each error type here has beyond the standard library's:
// a *kiln.Error, whose cause is the standard library's own error.
type detail struct{ err *kiln.Error }

// As lets [errors.As] find the [kiln.Error], and the error of encoding/xml that has this one's name.
func (d detail) As(target any) bool { return d.err != nil && errors.As(d.err, target) }

// message is the standard library's, with the likely cause and the place where they are known.
func (d detail) message(standard error) string {
	if d.err == nil {
		return standard.Error()
	}
	return d.err.Error()
}

// A SyntaxError says that the input is not XML.
type SyntaxError struct {
	Msg  string
	Line int
	detail
}

func (e *SyntaxError) Error() string { return e.message(&stdxml.SyntaxError{Msg: e.Msg, Line: e.Line}) }

// Is lets [errors.Is] find [io.ErrUnexpectedEOF] where [Values] or [Elements] is cut off.
func (e *SyntaxError) Is(target error) bool { return e.err != nil && errors.Is(e.err, target) }

// An UnsupportedTypeError says that XML cannot hold a type, such as a map.
type UnsupportedTypeError struct {
	Type reflect.Type
	detail
}

func (e *UnsupportedTypeError) Error() string {
	return e.message(&stdxml.UnsupportedTypeError{Type: e.Type})
}

// A TagPathError says that the tags of two fields conflict.
type TagPathError struct {
	Struct       reflect.Type
	Field1, Tag1 string
	Field2, Tag2 string
	detail
}

func (e *TagPathError) Error() string {
	return e.message(&stdxml.TagPathError{Struct: e.Struct, Field1: e.Field1, Tag1: e.Tag1, Field2: e.Field2, Tag2: e.Tag2})
}

// An UnmarshalError says that an element does not have the name that an XMLName's tag asks for.
type UnmarshalError string

func (e UnmarshalError) Error() string { return string(e) }

// As lets [errors.As] find a [kiln.Error], and encoding/xml's UnmarshalError.
// A string can hold nothing but the message, so that error has no Offset and no Type.
func (e UnmarshalError) As(target any) bool {
	err := &kiln.Error{Kind: kiln.KindTypeMismatch, Err: stdxml.UnmarshalError(e)}
	if at := strings.LastIndex(string(e), " ("); at >= 0 && strings.HasSuffix(string(e), ")") {
		place := string(e[at+len(" (") : len(e)-len(")")])
		if _, scanErr := fmt.Sscanf(place, "record %d,", &err.Record); scanErr == nil {
			_, place, _ = strings.Cut(place, ", ")
		}
		if _, scanErr := fmt.Sscanf(place, "line %d, column %d", &err.Line, &err.Column); scanErr == nil {
			_, err.Path, _ = strings.Cut(place, ", at ")
			err.Err = stdxml.UnmarshalError(e[:at])
		}
	}
	return errors.As(err, target)
}

// standardize wraps an error in this package's type for it, if encoding/xml has one.
// It returns nil for nil, and a user's error bare.
func standardize(err *kiln.Error) error {
	switch {
	case err == nil:
		return nil
	case err.Kind == 0:
		return err.Err
	}
	switch cause := err.Err.(type) {
	case *syntax.Error:
		return &SyntaxError{cause.Standard.Msg, cause.Standard.Line, detail{err}}
	case *kiln.TruncatedError:
		if malformed, ok := cause.Err.(*syntax.Error); ok {
			return &SyntaxError{malformed.Standard.Msg, malformed.Standard.Line, detail{err}}
		}
	case *stdxml.UnsupportedTypeError:
		return &UnsupportedTypeError{cause.Type, detail{err}}
	case *stdxml.TagPathError:
		return &TagPathError{cause.Struct, cause.Field1, cause.Tag1, cause.Field2, cause.Tag2, detail{err}}
	case stdxml.UnmarshalError:
		return UnmarshalError(err.Error())
	}
	return err
}
