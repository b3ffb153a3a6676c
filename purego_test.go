//go:build purego

package kiln_test

// Without package unsafe, a string cannot point into the input.
const purego = true
