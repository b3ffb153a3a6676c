// Package mem holds all of the runtime's uses of unsafe, each beside a safe twin.
//
// A [Ptr] and a [Type] reach variables whose types are known only at run time, for the engine.
//
// The word functions are little-endian everywhere. On amd64 and arm64 they do
// not check bounds, so the caller must have. On other processors, with the
// purego tag and under the race detector they do, which is how tests prove the
// callers right.
package mem
