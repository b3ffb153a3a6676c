//go:build !go1.27 || !goexperiment.jsonv2

package contestants

import "github.com/kiln/kiln/bench/harness"

// JSONv2 holds encoding/json/v2 where Go has it.
var JSONv2 []harness.Contestant
