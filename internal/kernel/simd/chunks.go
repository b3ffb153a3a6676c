//go:build (amd64 || arm64) && !(purego || appengine || easyjson_nounsafe || codec.safe || safe) && !race

package simd

import "unicode/utf8"

// chunkSize is about the most that a scanning kernel takes in one call. Assembly
// cannot be preempted, so the kernels hand longer texts to this file's functions,
// which call them back a chunk at a time.
const chunkSize = 64 << 10

// indexSpecialPastChunk is indexSpecial for a text whose first chunk has no special byte.
//
//lint:ignore U1000 The kernel jumps here.
func indexSpecialPastChunk(src []byte) int {
	for start := chunkSize; start < len(src); start += chunkSize {
		chunk := src[start:min(start+chunkSize, len(src))]
		if i := indexSpecialInChunk(chunk); i < len(chunk) {
			return start + i
		}
	}
	return len(src)
}

// validUTF8ByChunks is validUTF8 for a text of more than one chunk.
//
//lint:ignore U1000 The kernel jumps here.
func validUTF8ByChunks(src string) bool {
	for len(src) > chunkSize {
		// If no character starts this near, the next chunk is rightly refused.
		end := chunkSize
		for end > chunkSize-(utf8.UTFMax-1) && !utf8.RuneStart(src[end]) {
			end--
		}
		if !validUTF8InChunk(src[:end]) {
			return false
		}
		src = src[end:]
	}
	return validUTF8(src)
}

// These two must stay calls: the scheduler takes its turn in their stack checks.

//go:noinline
func indexSpecialInChunk(chunk []byte) int { return indexSpecial(chunk) }

//go:noinline
func validUTF8InChunk(chunk string) bool { return validUTF8(chunk) }
