package web

import "github.com/kiln/kiln"

// limits are for the frameworks that call a format's package, whose own defaults suit files rather than requests.
var limits = kiln.Limits{MaxBytes: 4 << 20, MaxMemory: 128 << 20}
