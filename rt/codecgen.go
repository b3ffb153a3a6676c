package rt

import "github.com/kiln/kiln/internal/model/omit"

// IsCodecEmpty reports whether a struct of kiln codecgen leaves out a field with omitempty. Both are given by their addresses.
func IsCodecEmpty(owner, field any) bool { return omit.CodecEmpty(owner, field) }
