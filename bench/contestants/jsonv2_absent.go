//go:build !go1.27 || !goexperiment.jsonv2

package contestants

import "github.com/kiln/kiln/bench/harness"

// JSONv2 and StrictJSON are empty before Go 1.27.
var JSONv2, StrictJSON []harness.Contestant
