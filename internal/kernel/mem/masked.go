package mem

// A Masked is up to 16 bytes to look for, as two words.
type Masked struct{ Want, Mask [2]uint64 }
