package wire

// Code is the generated code for the row that P points to.
type Code[P any] struct {
	// Fingerprint is that of the type and all it reaches. Code whose type no longer has it is never run.
	Fingerprint uint64
	Encode      func(*Writer, P)
	Decode      func(*Row, P)
}
