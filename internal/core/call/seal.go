package call

// A Seal marks options that will never change, so that a pooled encoder or
// decoder that already has them need not copy them again. It goes by its
// address, so a copy of sealed options is not sealed, and may be changed.
type Seal struct{ original *Seal }

// Apply seals the options that hold s.
func (s *Seal) Apply() { s.original = s }

// IsCopyOf reports whether the options that hold s were copied from the sealed ones that hold other.
func (s *Seal) IsCopyOf(other *Seal) bool { return s.original == other && other.original == other }

// CopiedFrom must follow a copy that IsCopyOf is to be asked about.
func (s *Seal) CopiedFrom(other *Seal) {
	if s.original != other {
		s.original = nil
	}
}
