package kiln

import "github.com/kiln/kiln/internal/model/registry"

// Verify reports the generated code in this program that no longer matches
// its types. Stale code is never run, so results stay right but are slower.
// Call Verify from a test to notice.
//
// A running program cannot see directives, so only "kiln gen -check" reports a marked type that was never generated.
func Verify() error { return registry.Verify() }
