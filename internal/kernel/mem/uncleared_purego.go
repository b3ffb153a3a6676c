//go:build purego || appengine || easyjson_nounsafe || codec.safe || safe

package mem

// Uncleared cannot save the clearing without unsafe.
func Uncleared(n int) []byte { return make([]byte, 0, n) }
