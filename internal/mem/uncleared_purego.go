//go:build purego || appengine || easyjson_nounsafe || codec.safe || safe

package mem

// Uncleared needs unsafe.
func Uncleared(int) []byte { return nil }
