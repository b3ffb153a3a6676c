package call

import (
	"math/rand/v2"
	"reflect"
	"sync/atomic"
)

// MaxSmall is the size of the longest message that a type's small functions take.
const MaxSmall = 160

// Small holds the functions that are generated for a flat struct besides the usual ones. For a
// message of a few dozen bytes, fetching and resetting a call's state costs as much as the work, so
// these keep what little they need on the stack. They take only the commonest forms, and report
// false for all else, errors included. O is what they need to know of a format and its options.
type Small[O any] struct {
	// Append returns dst as it came if it reports false.
	Append func(dst []byte, options *O, pointer any) ([]byte, bool)
	// Read takes a zero target, and may leave it partly written if it reports false.
	Read func(data []byte, options *O, pointer any) bool

	Appending Gate
	reading   Gate
}

// TryRead calls Read if that is worth trying, and leaves the target zero if it reports false.
func (s *Small[O]) TryRead(data []byte, options *O, pointer any) bool {
	if s.Read == nil || !s.reading.Admits() {
		return false
	}
	if s.Read(data, options, pointer) {
		return true
	}
	s.reading.Shut()
	reflect.ValueOf(pointer).Elem().SetZero()
	return false
}

// A Gate keeps a function that has declined a message from wasting its time on most of those that follow.
// It is seldom written to, so cores do not fight over it. The zero value is open.
type Gate struct{ shut atomic.Bool }

// Admits reports whether the function is worth trying.
func (g *Gate) Admits() bool { return !g.shut.Load() || g.reopens() }

func (g *Gate) reopens() bool {
	const odds = 1024
	if rand.Uint32()%odds != 0 {
		return false
	}
	g.shut.Store(false)
	return true
}

// Shut notes that the function has declined.
func (g *Gate) Shut() { g.shut.Store(!gatesKeptOpen) }

var gatesKeptOpen bool

// KeepGatesOpen has small functions tried on every message, so that a test's bad
// input does not hide them from the tests that follow. It must be called from an init function.
func KeepGatesOpen() { gatesKeptOpen = true }

// smallDepth and smallMemory are the most that a small message can take of those limits.
const smallDepth, smallMemory = 2, 32 * MaxSmall

// AllowsSmall reports whether a small function may write under a MaxDepth.
func AllowsSmall(maxDepth int) bool { return maxDepth >= smallDepth }

// AllowsSmall reports whether a small function may read an input of some length.
func (o *DecodeOptions) AllowsSmall(length int) bool {
	return length <= MaxSmall && o.MaxDepth >= smallDepth && o.MaxMemory >= smallMemory && !o.ZeroCopy && !o.ShareBlocks
}

// SmallText holds the strings of a small message, which are all cut from one copy of its end.
type SmallText struct{ copied string }

// From returns message[start:] as a string, which is not empty. start may never fall.
func (t *SmallText) From(message []byte, start int) string {
	if t.copied == "" {
		t.copied = string(message[start:])
	}
	return t.copied[len(t.copied)-(len(message)-start):]
}
