// Package probe is the part of a migration's proof that runs among the user's types. It is compiled
// twice, with the old code and with the new, and in both builds the values that package proof asks for.
//
// It imports only the standard library, since the old module need not require Kiln. Its source is
// laid into the module under another import path.
package probe

// Marker precedes each reply on standard output, where the user's code may write too.
const Marker = "\x00kiln-probe "

// Hints are what only source can tell. They are the first message on standard input.
// Both maps go by import path, a dot and a type's name.
type Hints struct {
	// Constants holds some declared values of each enumeration, as text.
	Constants map[string][]string
	// Generated holds the types that are subjects themselves, and need few values where they are only parts.
	Generated map[string]bool
}

// A Request is each further message. Without Trials it opens a subject, and the reply is
// a [Listing]. With them it concerns the open subject, and each gets an [Outcome].
type Request struct {
	Subject string
	Way     int
	Trials  []Trial
}

// A Listing is all that can be tried with a subject.
type Listing struct {
	Ways        []Way
	Assignments []Assignment
	IsStruct    bool
}

// A Way is a format, with its options and the functions that use it.
type Way struct {
	Name string
	// JSON says that the bytes are text, and Sorted that the order of a map's entries is fixed.
	JSON, Sorted bool

	Write func(pointer any) ([]byte, error)    `json:"-"`
	Read  func(data []byte, pointer any) error `json:"-"`
}

// An Assignment gives one part of a subject a value. A value is a set of them, so it shrinks by dropping some.
type Assignment struct {
	// Text names the assignment, as in `Items[0].Name = "a"`, and Path is its left side.
	Text, Path string
	// Typical marks the plainest value for a Path other than zero.
	Typical bool
	// Unordered says that it makes a map with several entries.
	Unordered bool
}

// A Trial writes a value and reads the bytes back.
type Trial struct {
	// Value and Over hold the Texts of assignments, for the value to write and the one to read into.
	Value, Over []string
	// Input, if set, is read in place of the bytes.
	Input []byte
}

// An Outcome is what a Trial gave.
type Outcome struct {
	Written []byte
	// Read holds each part that is not zero after reading, by its path.
	Read                  map[string]string
	WriteError, ReadError string
	// Panicked says that the error is a panic's message.
	Panicked bool
}
