package call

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
}

// smallDepth and smallMemory are the most that a small message can take of those limits.
const smallDepth, smallMemory = 2, 32 * MaxSmall

// AllowsSmall reports whether a small function may write under a MaxDepth.
func AllowsSmall(maxDepth int) bool { return maxDepth >= smallDepth }

// AllowsSmall reports whether a small function may read under these options.
func (o *DecodeOptions) AllowsSmall() bool {
	return o.MaxDepth >= smallDepth && o.MaxMemory >= smallMemory && !o.ZeroCopy && !o.ShareBlocks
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
