package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A weight is what a package costs.
type weight struct {
	lines, machineCode int
	compiling          time.Duration
}

func (f folder) weigh() (w weight, err error) {
	files, err := filepath.Glob(filepath.Join(string(f), "*.go"))
	if err != nil {
		return w, err
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			return w, err
		}
		w.lines += bytes.Count(source, []byte("\n"))
	}

	// What the package imports is built first, so that only its own compilation is timed.
	imports, _, err := f.run("go", "list", "-f", `{{join .Imports " "}}`)
	if err == nil && strings.TrimSpace(imports) != "" {
		_, _, err = f.run("go", append([]string{"build"}, strings.Fields(imports)...)...)
	}
	if err != nil {
		return w, err
	}
	if _, w.compiling, err = f.run("go", "build", "-o", "types.a"); err != nil {
		return w, err
	}
	w.machineCode, err = f.machineCode()
	return w, err
}

// machineCode adds up the package's own functions, and those instances of other
// packages' generic functions that it brings into a program. The linker drops the rest.
func (f folder) machineCode() (size int, err error) {
	path, _, err := f.run("go", "list")
	if err != nil {
		return 0, err
	}
	path = strings.TrimSpace(path)
	program := filepath.Join(string(f), "program")
	if err := errors.Join(os.Mkdir(program, 0o777),
		os.WriteFile(filepath.Join(program, "main.go"), fmt.Appendf(nil, "package main\nimport _ %q\nfunc main() {}\n", path), 0o666)); err != nil {
		return 0, err
	}
	if _, _, err := f.run("go", "build", "-o", "linked.exe", "./program"); err != nil {
		return 0, err
	}
	compiled, _, errCompiled := f.run("go", "tool", "nm", "-size", "types.a")
	linked, _, errLinked := f.run("go", "tool", "nm", "-size", "linked.exe")
	return keptSize(functionSizes(compiled), functionSizes(linked), path), errors.Join(errCompiled, errLinked)
}

func keptSize(compiled, linked map[string]int, path string) (total int) {
	for name, size := range compiled {
		if _, kept := linked[name]; kept || strings.HasPrefix(name, path+".") {
			total += size
		}
	}
	return total
}

// functionSizes reads the output of go tool nm -size, whose lines are an address, a size, a kind and a name.
func functionSizes(symbols string) map[string]int {
	sizes := map[string]int{}
	for line := range strings.Lines(symbols) {
		if fields := strings.Fields(line); len(fields) >= 4 && strings.EqualFold(fields[2], "T") {
			sizes[strings.Join(fields[3:], " ")], _ = strconv.Atoi(fields[1])
		}
	}
	return sizes
}
