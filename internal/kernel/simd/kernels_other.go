//go:build !(amd64 || arm64) || purego || appengine || easyjson_nounsafe || codec.safe || safe || race

package simd

func unquote(dst, src []byte) (written, read int) { return unquoteGeneric(dst, src) }

func quote(dst []byte, src string, html bool) (written, read int) {
	return quoteGeneric(dst, src, html)
}

func indexSpecial(src []byte) int { return indexSpecialGeneric(src) }

func validUTF8(s string) bool { return validUTF8Generic(s) }

func copyUTF8(dst []byte, src string) bool { return copyUTF8Generic(dst, src) }

func copyText(dst []byte, src string) { copyTextGeneric(dst, src) }

func structure(src []byte) (quotes, backslashes, opens, closes uint64) { return structureGeneric(src) }

func delimiters(src []byte, separator uint64) (separators, specials, wide uint64) {
	return delimitersGeneric(src, separator)
}
