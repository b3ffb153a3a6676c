// Package corpus holds the types of the eight workloads and of two messages, with the peers' generated code.
// It imports nothing of Kiln, so a change to Kiln does not compile that code again.
//
// Outside [Digest], each type holds every member of its document, in the document's order.
package corpus

// msgp copies the imports of every file, and would have "time" twice beside easyjson's output.
//go:generate rm -f corpus_easyjson.go
//go:generate go tool msgp -file . -o corpus_msgp.go -io=false -tests=false -d "tag json" -d "maps binkeys" -d newtime -d "timezone utc"
//go:generate go tool easyjson -no_std_marshalers -pkg -output_filename corpus_easyjson.go .
