package call

// Small holds the functions that are generated for a flat struct besides the usual ones. For a
// short message, fetching and resetting a call's state costs as much as the work, so
// these keep what little they need on the stack. They take only the commonest forms, and report
// false for all else, errors included. O is what they need to know of a format and its options.
//
// In the binary formats, Append serves any type that is plain data, and messages of any size.
type Small[O any] struct {
	// Append returns dst as it came if it reports false.
	Append func(dst []byte, options *O, pointer any) ([]byte, bool)
	// Read takes a zero target, and may leave it partly written if it reports false.
	Read func(data []byte, options *O, pointer any) bool
}

// smallDepth is the most that a flat struct takes of that limit.
const smallDepth = 2

// AllowsSmall reports whether a small function may write under a MaxDepth.
func AllowsSmall(maxDepth int) bool { return maxDepth >= smallDepth }

// SmallLimit returns the size of the longest message that a small function may read under these options, or -1.
// It is at most longest, and is so short that no such message can pass MaxMemory.
func (o *DecodeOptions) SmallLimit(longest int) int {
	const mostForEachByte = 32
	if o.MaxDepth < smallDepth || o.ZeroCopy || o.ShareBlocks {
		return -1
	}
	return int(min(int64(longest), o.MaxMemory/mostForEachByte))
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
