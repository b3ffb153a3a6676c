//go:build !(go1.27 && goexperiment.jsonv2)

package kilnhttp

// jsonV2Options has no values before Go 1.27.
type jsonV2Options interface{ needsGo1_27() }

func (*Options) jsonV2Codec() codec { panic("unreachable") }
