package main

import (
	"fmt"
	"runtime"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"

	"github.com/kiln/kiln/internal/tool/measure"
	"github.com/kiln/kiln/internal/tool/present"
)

func writeMachine(r *runner, d *draft) error {
	if r.quick {
		d.paragraph("**This is a quick run: its figures mean nothing.**")
	}
	here := measure.Here()
	// A virtual machine may give no more of a name than the brand.
	if c := cpuid.CPU; c.Family != 0 {
		here.CPU += fmt.Sprintf(" (%s, family %d, model %d, stepping %d%s)", c.VendorString, c.Family, c.Model, c.Stepping, design(c))
	}
	kernels := "Kiln's AVX2 kernels cannot run here, and Go code stands in for them."
	switch {
	case runtime.GOARCH == "arm64":
		kernels = "Kiln uses NEON, unless a row has the purego tag."
	case hasKernels():
		kernels = "Kiln uses AVX2, unless a row says otherwise."
	}
	d.paragraph("Measured on " + present.Escape(here.String()) + ". " + kernels)
	return nil
}

// design names the core of the processors on which these figures have been taken.
func design(c cpuid.CPUInfo) string {
	if c.VendorID != cpuid.AMD {
		return ""
	}
	type part struct{ family, model int }
	return map[part]string{{25, 1}: ": Zen 3", {25, 17}: ": Zen 4", {26, 2}: ": Zen 5"}[part{c.Family, c.Model}]
}

// hasKernels asks of the processor what package simd does.
func hasKernels() bool {
	return runtime.GOARCH == "amd64" && cpu.X86.HasAVX && cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2
}
