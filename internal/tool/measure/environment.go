package measure

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
)

// An Environment is what a measurement ran on.
type Environment struct {
	CPU   string `json:"cpu"` // empty if the system does not say
	Cores int    `json:"cores"`
	OS    string `json:"os"`
	Arch  string `json:"arch"`
	Go    string `json:"go"`
}

// Here describes this process. Cores is GOMAXPROCS, so call it before lowering that.
func Here() Environment {
	return Environment{processorName(), runtime.GOMAXPROCS(0), runtime.GOOS, runtime.GOARCH, runtime.Version()}
}

func (e Environment) String() string {
	cores := "1 core"
	if e.Cores != 1 {
		cores = fmt.Sprint(e.Cores, " cores")
	}
	return fmt.Sprintf("%s, %s, %s/%s, %s", cmp.Or(e.CPU, "unknown processor"), cores, e.OS, e.Arch, e.Go)
}

func processorName() string {
	switch runtime.GOOS {
	case "darwin":
		name, _ := exec.Command("sysctl", "-n", "machdep.cpu.brand_string").Output() // no name is no fault
		return strings.TrimSpace(string(name))
	case "windows":
		return os.Getenv("PROCESSOR_IDENTIFIER")
	}
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// ModuleVersion returns the version of a module that this program was built with, or "".
func ModuleVersion(path string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == path {
				return cmp.Or(module.Replace, module).Version
			}
		}
	}
	return ""
}
