package shareddata

import (
	"os"
	"testing"
)

// Python returns the interpreter that KILN_PYTHON names. Without one it skips the test, or fails it when CI=true.
func Python(tb testing.TB) string {
	tb.Helper()
	return tool(tb, "KILN_PYTHON", "a Python with the packages in interop/python/requirements.txt")
}

// TypeScript returns the compiler that KILN_TSC names, and otherwise does as Python.
func TypeScript(tb testing.TB) string {
	tb.Helper()
	return tool(tb, "KILN_TSC", "the tsc of TypeScript 7")
}

func tool(tb testing.TB, variable, what string) string {
	tb.Helper()
	path := os.Getenv(variable)
	if path == "" {
		missing(tb, variable+" is not set: it names "+what)
	}
	return path
}

func missing(tb testing.TB, why any) {
	tb.Helper()
	if os.Getenv("CI") == "true" {
		tb.Fatal(why)
	}
	tb.Skip(why)
}
