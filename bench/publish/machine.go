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
	if c.VendorID == cpuid.AMD && c.Family == 25 {
		switch c.Model {
		case 1:
			return ": Zen 3"
		case 17:
			return ": Zen 4"
		}
	}
	return ""
}

// hasKernels asks of the processor what package simd does.
func hasKernels() bool {
	return runtime.GOARCH == "amd64" && cpu.X86.HasAVX && cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2
}
