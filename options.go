package kiln

// Limits bound the work that one value can cause. A zero field means its default.
type Limits struct {
	_ struct{} // so that literals have keys, and fields can be added

	// MaxDepth is the deepest nesting that is read, skipped or written, so a
	// cyclic value is an error. The default is 10,000 for JSON and XML, and 1,024 for
	// the binary formats; the most is 100,000.
	MaxDepth int
	// MaxBytes is the longest input of one value. The default is 1 GiB.
	// A stream as a whole has no limit.
	MaxBytes int64
	// MaxMemory is the most that decoding one value may allocate: its strings, slices, maps and pointees,
	// what its interfaces hold, and their growth. A type's own unmarshal method is taken to need as much
	// as its input. The default is 4 GiB, or 512 MiB in a 32-bit program.
	MaxMemory int64
}

// A Dialect changes how struct fields are named and left out, throughout a
// value. Generated code serves the dialect that "kiln gen" was given; any
// other runs the reflection engine.
type Dialect struct {
	_ struct{} // as in Limits

	// Naming makes the key of each field whose tag names none.
	Naming Naming
	// OmitEmpty treats every field as if it were tagged omitempty.
	OmitEmpty bool
	// Tags lists the tag keys to read in place of the format's own, such as
	// "api,json". The first one that a field has counts.
	Tags string
}

// Naming is a rule that turns a field's Go name into its key.
type Naming uint8

// The namings, each with what it makes of HTTPServerID.
const (
	GoName    Naming = iota // HTTPServerID
	SnakeCase               // http_server_id
	CamelCase               // httpServerID
	KebabCase               // http-server-id
)
