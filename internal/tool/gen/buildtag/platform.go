package buildtag

import (
	"go/build"
	"io"
	"strings"
)

// go/build keeps its lists of platforms private. Asking it about made-up files
// recovers them, and stays right when a release adds a port.

const otherUnix = "some other Unix"

// parentOS gives the further tag that some systems satisfy.
var parentOS = map[string]string{"android": "linux", "illumos": "solaris", "ios": "darwin"}

// IsOS reports whether a tag is a value of GOOS.
func IsOS(word string) bool {
	return isPlainWord(word) && !compiles("", "amd64", "x_"+word+"_amd64.go", "")
}

// IsArch reports whether a tag is a value of GOARCH.
func IsArch(word string) bool {
	return isPlainWord(word) && !compiles("", "", "x_"+word+".go", "") && !IsOS(word)
}

func isUnix(system string) bool {
	return system == otherUnix || compiles(system, "", "x.go", "//go:build unix\n")
}

func isPlainWord(word string) bool { return word != "" && !strings.ContainsAny(word, "_.") }

func compiles(system, arch, name, buildLine string) bool {
	ctx := build.Context{GOOS: system, GOARCH: arch, OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(buildLine + "\npackage p\n")), nil
	}}
	match, err := ctx.MatchFile("", name)
	return match && err == nil
}
