// Package shape declares the types that are exchanged with other libraries.
// Every field is named by a tag, so that a dialect's naming changes nothing.
package shape

//go:generate go tool kiln gen -all -formats msgpack,cbor,binc,simple
//go:generate go tool msgp -file common.go -o common_msgp.go -io=false -tests=false -d "tag json" -d "maps binkeys" -d "tuple Tuple"
