//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe) && !race

package simd

import "testing"

func TestKernelsFallBackToTwins(t *testing.T) {
	defer func(was bool) { useAVX2 = was }(useAVX2)
	useAVX2 = false
	for _, piece := range allPieces {
		checkText(t, fill("é", 40)+piece)
	}
}
