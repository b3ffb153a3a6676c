package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
)

const method = `Contestants take turns in one process, after their results have been checked. Each decodes into a
fresh value and pays for collecting its own garbage. Figures are medians, ± half the interquartile range.
MB/s counts the encoded bytes, which differ between formats. A ratio compares times on the same value,
and is the median of the ratios within each round; read a gap under 10% as a tie.`

// printEnvironment says what is measured, how and on what.
func printEnvironment(out io.Writer, p plan) {
	fmt.Fprintf(out, "# Benchmark\n\n%s, %s/%s, %s, GOMAXPROCS=%d.\n\n%s\n\n",
		processorName(), runtime.GOOS, runtime.GOARCH, runtime.Version(), runtime.GOMAXPROCS(0), method)
	seen := map[string]bool{}
	for _, h := range p {
		for _, c := range h.contestants {
			if seen[c.name] {
				continue
			}
			seen[c.name] = true
			library := ""
			if c.module != "" {
				library = fmt.Sprintf(" (%s %s)", c.module, moduleVersion(c.module))
			}
			fmt.Fprintf(out, "- **%s**%s: %s\n", c.name, library, c.about)
		}
	}
}

func processorName() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	for line := range strings.Lines(string(info)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return "An unknown processor"
}

func moduleVersion(path string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == path {
				return module.Version
			}
		}
	}
	return "of unknown version"
}
