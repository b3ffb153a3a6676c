// Package limit fills in and checks kiln.Limits, and words the errors that name them.
package limit

import (
	"fmt"
	"math/bits"

	"github.com/kiln/kiln"
)

const (
	// TextDepth is the default MaxDepth of the text formats.
	TextDepth = 10_000
	// PackedDepth is that of the binary formats.
	PackedDepth = 1024
	// MaxDepth keeps recursion well inside the 250 MB stack of a 32-bit program.
	MaxDepth = 100_000

	DefaultBytes = 1 << 30
	// DefaultMemory is 4 GiB, or 512 MiB in a 32-bit program, which must meet it before its addresses run out.
	DefaultMemory = 512 << 20 << (bits.UintSize / 64 * 3)
)

// Resolve replaces zero limits by their defaults.
func Resolve(l kiln.Limits, defaultDepth int) (kiln.Limits, error) {
	switch {
	case l.MaxDepth < 0 || l.MaxDepth > MaxDepth:
		return l, fmt.Errorf("Limits.MaxDepth is %d, but must be from 0 to %d", l.MaxDepth, MaxDepth)
	case l.MaxBytes < 0:
		return l, fmt.Errorf("Limits.MaxBytes is %d, but must not be negative", l.MaxBytes)
	case l.MaxMemory < 0:
		return l, fmt.Errorf("Limits.MaxMemory is %d, but must not be negative", l.MaxMemory)
	}
	if l.MaxDepth == 0 {
		l.MaxDepth = defaultDepth
	}
	if l.MaxBytes == 0 {
		l.MaxBytes = DefaultBytes
	}
	if l.MaxMemory == 0 {
		l.MaxMemory = DefaultMemory
	}
	return l, nil
}

// Depth words the passing of MaxDepth.
func Depth(maxDepth int) string {
	return fmt.Sprintf("the value is nested deeper than Limits.MaxDepth (%d)", maxDepth)
}

// Bytes words the passing of MaxBytes.
func Bytes(maxBytes int64) string {
	return fmt.Sprintf("the value is longer than Limits.MaxBytes (%d)", maxBytes)
}

// Memory words the passing of MaxMemory.
func Memory(maxMemory int64) string {
	return fmt.Sprintf("the decoded value needs more than Limits.MaxMemory (%d bytes)", maxMemory)
}
