//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe) && !race

package simd

import "golang.org/x/sys/cpu"

// useAVX2 is read by each kernel, which jumps to its Go twin when it is false.
var useAVX2 = cpu.X86.HasAVX && cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2
