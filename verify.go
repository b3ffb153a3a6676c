package kiln

import "github.com/kiln/kiln/internal/registry"

// Verify reports the generated code in this program that no longer matches
// its types. Stale code is never run, so results stay right but are slower.
// Call Verify from a test to notice.
func Verify() error { return registry.Verify() }
