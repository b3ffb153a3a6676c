//go:build !go1.27 && !goexperiment.jsonv2

package json_test

// standardIsReference says that the linked encoding/json is the one that Kiln follows.
const standardIsReference = true
