//go:build go1.27 || goexperiment.jsonv2

package json_test

// Kiln keeps the behaviour of Go 1.26, so the linked encoding/json is no reference.
const standardIsReference = false
