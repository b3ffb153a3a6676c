//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe)

package kiln_test

const purego = false
