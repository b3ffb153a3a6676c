// Package excerpt cuts what an error quotes of its input to a bounded length,
// so that a long key or value costs no more to report than a short one.
package excerpt

import (
	"strconv"
	"time"
	"unicode/utf8"
)

const (
	// MaxText is the longest piece of input that is quoted whole.
	MaxText = 128
	// maxMessage is the longest message that is passed on whole.
	maxMessage = 2048

	ellipsis = "…"
)

// Of returns text, or its start and an ellipsis if it is longer than MaxText. It copies no more than that.
func Of[T ~string | ~[]byte](text T) string {
	if len(text) <= MaxText {
		return string(text)
	}
	return string(text[:boundary(text, MaxText)]) + ellipsis
}

// Number is [Of] for a number, which is kept whole up to a length that any float64 stays within when it is written out.
func Number[T ~string | ~[]byte](digits T) string {
	if len(digits) <= 4*MaxText {
		return string(digits)
	}
	return Of(digits)
}

// Quote returns [Of] text as a Go string literal.
func Quote[T ~string | ~[]byte](text T) string { return strconv.Quote(Of(text)) }

// Ends returns about n bytes of each end of text, around an ellipsis. text must be longer than both.
func Ends(text string, n int) string {
	return text[:boundary(text, n)] + ellipsis + text[boundary(text, len(text)-n):]
}

// boundary returns the start of the character that holds text[i].
func boundary[T ~string | ~[]byte](text T, i int) int {
	for start := i; start >= 0 && start > i-utf8.UTFMax; start-- {
		if utf8.RuneStart(text[start]) {
			return start
		}
	}
	return i
}

// Message returns a message whole, or its two ends if it is longer than 2 KiB.
// The start mostly says what failed, and the end why.
func Message(message string) string {
	if len(message) <= maxMessage {
		return message
	}
	return Ends(message, 2*MaxText)
}

// Error bounds the message of an error from code that may quote all of its input, such as
// a user's method. It returns err itself if that is nil or short, so == still finds a sentinel.
func Error(err error) error {
	// These two keep the input in a field, so they can be cut before their message is built.
	switch e := err.(type) {
	case nil:
		return nil
	case *strconv.NumError:
		if e != nil && len(e.Num) > MaxText {
			return &strconv.NumError{Func: e.Func, Num: Of(e.Num), Err: e.Err}
		}
		return err
	case *time.ParseError:
		if e != nil && len(e.Value) > MaxText {
			return &time.ParseError{Layout: e.Layout, Value: Of(e.Value), LayoutElem: e.LayoutElem, ValueElem: Of(e.ValueElem), Message: Of(e.Message)}
		}
		return err
	}
	if message := err.Error(); len(message) > maxMessage {
		return &cutError{Message(message), err}
	}
	return err
}

// A cutError stands for one whose message is too long.
type cutError struct {
	message string
	whole   error
}

func (e *cutError) Error() string { return e.message }
func (e *cutError) Unwrap() error { return e.whole }
