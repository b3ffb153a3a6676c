// Package testprotos holds, in the folders below it, the test messages of protobuf-go.
// They are internal to that module, so they are generated again from its .proto files.
package testprotos

//go:generate go run ../regenerate
