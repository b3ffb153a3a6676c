package syntax

import "strings"

// CutNumericEscape splits s around its first backspace or form feed, and returns that
// as easyjson spells it, by number. If there is none, before is all of s.
func CutNumericEscape(s string) (before, escape, after string) {
	// Searching a window at a time keeps a string with many of either linear.
	const window = 256
	for start := 0; start < len(s); start += window {
		part := s[start:min(len(s), start+window)]
		if at := strings.IndexByte(part, '\b'); at >= 0 {
			part, escape = part[:at], `\u0008`
		}
		if at := strings.IndexByte(part, '\f'); at >= 0 {
			part, escape = part[:at], `\u000c`
		}
		if escape != "" {
			end := start + len(part)
			return s[:end], escape, s[end+1:]
		}
	}
	return s, "", ""
}
