//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe) && !race && (amd64 || arm64)

package style

import (
	"bytes"
	"encoding/base64"

	vector "github.com/segmentio/asm/base64"
)

var (
	base64Format       = base64Of(base64.StdEncoding, vector.StdEncoding)
	base64URLFormat    = base64Of(base64.URLEncoding, vector.URLEncoding)
	base64RawFormat    = base64Of(base64.RawStdEncoding, vector.RawStdEncoding)
	base64URLRawFormat = base64Of(base64.RawURLEncoding, vector.RawURLEncoding)
)

func base64Of(standard *base64.Encoding, fast *vector.Encoding) BytesFormat {
	isURL := standard.EncodeToString([]byte{0xff})[0] == '_'
	decode := func(dst, src []byte) (int, error) {
		// In the URL alphabet the vector code lets a slash through, and on arm64 a plus sign too.
		if !isURL || bytes.IndexByte(src, '/') < 0 && bytes.IndexByte(src, '+') < 0 {
			if n, err := fast.Decode(dst, src); err == nil {
				return n, nil
			}
		}
		return standard.Decode(dst, src) // whose error has the offset in the whole text
	}
	return BytesFormat{true, standard.EncodedLen, standard.DecodedLen, exact(fast.Encode, standard.EncodedLen), decode}
}
