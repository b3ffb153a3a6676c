//go:build !purego

package kiln_test

const purego = false
