//go:build purego || appengine || easyjson_nounsafe || codec.safe || safe

package kiln_test

// Without package unsafe, a string cannot point into the input.
const purego = true
