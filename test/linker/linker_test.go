// Package linker_test checks what importing Kiln costs a program at link time.
package linker_test

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// One reachable call of reflect's Method, or of MethodByName with a name that is
// not constant, makes the linker keep every exported method of the whole program.
func TestUnusedMethodsArePruned(t *testing.T) {
	if testing.Short() || runtime.GOARCH != "amd64" {
		t.Skip("builds a program, whose result is the same on every platform")
	}
	binary := filepath.Join(t.TempDir(), "program")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "-ldflags=-dumpdep", "./testdata/program").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, output)
	}
	dependencies := string(output)
	for line := range strings.Lines(dependencies) {
		if strings.Contains(line, "<ReflectMethod>") {
			t.Fatalf("pruning is switched off by: %s", line)
		}
	}
	if !strings.Contains(dependencies, "main.Order.MarshalText") || strings.Contains(dependencies, "main.Order.Unused") {
		t.Error("the linker must keep Order.MarshalText, and drop Order.Unused")
	}
}
