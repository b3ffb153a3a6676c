package layers_test

import (
	"go/scanner"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/model/schema"
)

// libraryName matches the names of easyjson and go-codec, and of their tools and methods.
// A Codec is also part of Kiln's own API, so that word counts only where it qualifies another.
var libraryName = regexp.MustCompile(`(?i:easyjson|go-?codec|codecgen|ugorji|selfer|jwriter|jlexer|MissingFielder)` +
	`|\beasy|Easy|\bcodec[A-Z_]|Codec(En|De)cod|Codec(Missing|Empty|Reader|Writer)`)

// aboutTheOriginals matches the strings that concern the libraries themselves, and so must hold in a program
// without compat/: the name of a file that easyjson has written, and the remedy for a time that go-codec has.
var aboutTheOriginals = regexp.MustCompile(`^"_easyjson\.go"$|if go-codec wrote it`)

func TestLibraryNamesAreRecognized(t *testing.T) {
	for name, want := range map[string]bool{
		"MarshalEasyJSON": true, "easySnake": true, "GoCodec": true, "codecTime": true, "codec_sort.go": true, "CodecEncodeSelf": true,
		"Codec": false, "NewCodec": false, "codec.go": false, `"codec"`: false, "uneasy": false,
	} {
		if got := libraryName.MatchString(name); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

// Comments are free to name a library, since go-codec is what defines Binc and Simple.
func TestTheCoreNamesNoLibrary(t *testing.T) {
	// The ignored files are those of other platforms and build tags.
	const files = `{{range .GoFiles}}{{$.ImportPath}} {{$.Dir}}/{{.}}{{"\n"}}{{end}}{{range .IgnoredGoFiles}}{{$.ImportPath}} {{$.Dir}}/{{.}}{{"\n"}}{{end}}`
	listing, err := exec.Command("go", "list", "-f", files, schema.Module+"/...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	checked := 0
	for line := range strings.Lines(string(listing)) {
		pkg, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		if file == "" || strings.HasSuffix(file, "_test.go") || rowOf(pkg) >= rowOf(schema.Module+"/compat") {
			continue
		}
		checked++
		if name := pkg + "/" + filepath.Base(file); libraryName.MatchString(name) {
			t.Errorf("%s is named after a library", name)
		}
		checkWords(t, file)
	}
	if checked == 0 {
		t.Fatal("go list has found no file of the core")
	}
}

// checkWords looks at a file's identifiers, and at its strings, by which a branch could name a library too.
func checkWords(t *testing.T, file string) {
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	positions := token.NewFileSet()
	var s scanner.Scanner
	s.Init(positions.AddFile(file, -1, len(source)), source, nil, 0)
	for at, kind, text := s.Scan(); kind != token.EOF; at, kind, text = s.Scan() {
		if libraryName.MatchString(text) && !aboutTheOriginals.MatchString(text) {
			t.Errorf("%s: %s belongs in internal/compat", positions.Position(at), text)
		}
	}
}
