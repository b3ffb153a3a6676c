// Package shareddata finds the public conformance vectors and benchmark
// documents, and the other languages' tools, which are all kept outside the repository.
package shareddata

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// Find returns the path of a file or folder of the test data. The data is in
// the folder that KILN_TESTDATA names, or else in shared/testdata beside the checkout.
func Find(name string) (string, error) {
	root := os.Getenv("KILN_TESTDATA")
	if root == "" {
		checkout, err := Checkout()
		if err != nil {
			return "", err
		}
		root = filepath.Join(checkout, "..", "shared", "testdata")
	}
	path := filepath.Join(root, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("public test data is missing (see docs/development.md): %w", err)
	}
	return path, nil
}

// Path is Find for tests. Where the data is missing it skips the test, or fails it when CI=true.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	path, err := Find(name)
	if err != nil {
		missing(tb, err)
	}
	return path
}

// Checkout returns the root of the Kiln checkout that holds the working directory.
func Checkout() (string, error) {
	start, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "internal", "test", "shareddata")); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", fmt.Errorf("%s is not inside a Kiln checkout", start)
		}
	}
}
