// Package rounds decides how long a property test goes on.
package rounds

import (
	"flag"
	"testing"
)

var effort = flag.Uint("effort", 1, "multiplies the number of rounds in the property tests")

// shortShare divides the rounds under -short, which is for emulators and the race detector.
const shortShare = 8

// Of scales a test's usual number of rounds by the flags -effort and -short. Under -short one round at least is left.
func Of[N int | uint64](usual N) N {
	if testing.Short() {
		usual = (usual + shortShare - 1) / shortShare
	}
	return usual * N(*effort)
}
