package call

import "sync/atomic"

// A Seal identifies options that serve many calls, so that a pooled encoder or decoder that
// already has them need not copy them again. Whoever changes sealed options must make them [Unsealed].
type Seal uint64

// Unsealed options are copied for each call.
const Unsealed Seal = 0

var seals atomic.Uint64

// NewSeal returns a seal that no other options have.
func NewSeal() Seal { return Seal(seals.Add(1)) }

// Matches reports whether the options that hold s and other are known to be the same.
func (s Seal) Matches(other Seal) bool { return s == other && s != Unsealed }
