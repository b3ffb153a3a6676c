package buildtag

import (
	"go/parser"
	"go/token"
	"testing"
)

func mustParse(t *testing.T, text string) Constraint {
	t.Helper()
	c, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestImplies(t *testing.T) {
	tests := []struct {
		c, d string
		want bool
	}{
		{"", "", true},
		{"linux", "", true},
		{"", "linux", false},
		{"", "a || !a", true},
		{"", "go1.18", true},
		{"", "go1.99", false},
		{"linux", "unix", true},
		{"unix", "linux || darwin", false},
		{"unix", "!windows", true},
		{"!windows", "unix", false},
		{"linux", "!windows", true},
		{"android", "linux", true},
		{"linux", "!android", false},
		{"amd64", "!arm64", true},
		{"linux && amd64", "amd64 || arm64", true},
		{"linux", "linux && cgo", false},
		{"a && (b || c)", "a && b || c", true},
	}
	for _, test := range tests {
		if got := mustParse(t, test.c).Implies(mustParse(t, test.d)); got != test.want {
			t.Errorf("%q implies %q = %t, want %t", test.c, test.d, got, test.want)
		}
	}
}

func TestOfFile(t *testing.T) {
	tests := []struct{ name, source, want string }{
		{"linux.go", "package p", ""},
		{"a_other.go", "package p", ""},
		{"a_linux.go", "package p", "linux"},
		{"a_arm64_test.go", "package p", "arm64"},
		{"a_linux_arm64.pb.go", "package p", "linux && arm64"},
		{"a_arm64_linux.go", "package p", "linux"},
		{"a_unix.go", "package p", ""},
		{"a_linux.go", "//go:build unix\n\npackage p", "linux"},
		{"a_linux.go", "//go:build a || b\n\npackage p\nimport \"C\"", "(a || b) && linux && cgo"},
		{"a.go", "// +build a,b c\n// +build !d\n\npackage p", "((a && b) || c) && !d"},
		{"a.go", "//go:build go1.18\n\npackage p", ""},
		{"a.go", "//go:build go1.18 && a\n\npackage p", "go1.26 && a"},
		{"a.go", "package p\n\n//go:build a", ""},
	}
	for _, test := range tests {
		file, err := parser.ParseFile(token.NewFileSet(), test.name, test.source, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		if got := OfFile(test.name, file).String(); got != test.want {
			t.Errorf("OfFile(%s, %q) = %q, want %q", test.name, test.source, got, test.want)
		}
	}
}
