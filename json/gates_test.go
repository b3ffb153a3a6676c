package json_test

import "github.com/kiln/kiln/internal/core/call"

func init() { call.KeepGatesOpen() }
