package stored_test

import "github.com/kiln/kiln/internal/call"

func init() { call.KeepGatesOpen() }
