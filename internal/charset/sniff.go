package charset

// Windows1252 is the encoding of Western European Windows.
var Windows1252 = windows1252

// IsUTF16 reports whether e is UTF-16, in either byte order.
func (e Encoding) IsUTF16() bool { return e.Wide() }

// SniffLen is the most bytes that Sniff looks at.
const SniffLen = MaxMark

// Sniff is Marked, but also takes a text that starts with two Latin characters in UTF-16 for that.
func Sniff(start []byte) (e Encoding, mark int) {
	switch e, mark = Marked(start); {
	case mark > 0 || len(start) < SniffLen:
	case start[0] != 0 && start[1] == 0 && start[2] != 0 && start[3] == 0:
		return UTF16LE, 0
	case start[0] == 0 && start[1] != 0 && start[2] == 0 && start[3] != 0:
		return UTF16BE, 0
	}
	return e, mark
}
