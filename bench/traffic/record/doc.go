// Package record holds the types of the messages and documents in package traffic, with msgp's generated code,
// and makes up the values of those that have no public data. It imports nothing of Kiln.
package record

//go:generate go tool msgp -file . -o record_msgp.go -io=false -tests=false -d "tag json"
