package wire

// Code is the generated code for the type that P points to.
type Code[P any] struct {
	// Fingerprint is that of the type and all it reaches. Code whose type no longer has it is never run.
	Fingerprint uint64
	// Size is nil for a type whose size is always the same.
	Size func(Tally, P) Tally
	Put  func([]byte, Mode, P) []byte
	Get  func([]byte, Mode, P) []byte
}
