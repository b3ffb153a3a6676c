//go:build purego || appengine || easyjson_nounsafe || codec.safe || safe || race || !(amd64 || arm64)

package style

import "encoding/base64"

var (
	base64Format       = base64Of(base64.StdEncoding)
	base64URLFormat    = base64Of(base64.URLEncoding)
	base64RawFormat    = base64Of(base64.RawStdEncoding)
	base64URLRawFormat = base64Of(base64.RawURLEncoding)
)

func base64Of(e *base64.Encoding) BytesFormat {
	return BytesFormat{true, e.EncodedLen, e.DecodedLen, exact(e.Encode, e.EncodedLen), e.Decode}
}
