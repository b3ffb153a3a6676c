package call

import "encoding"

// MarshalText returns the text of a value that has the method MarshalText, or else AppendText.
func MarshalText(v any) ([]byte, error) {
	if m, ok := v.(encoding.TextMarshaler); ok {
		return m.MarshalText()
	}
	return v.(encoding.TextAppender).AppendText([]byte{})
}
