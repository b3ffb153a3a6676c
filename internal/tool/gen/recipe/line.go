package recipe

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// This file reads go:generate lines.

// ParseLine reads a comment in the given file and package. It reports whether
// that is a go:generate line which writes output for this package alone, with
// flags that do not depend on the environment.
func ParseLine(comment, file, pkg string) (Record, bool) {
	command, ok := strings.CutPrefix(comment, "//go:generate")
	words, err := splitWords(command)
	if !ok || err != nil {
		return Record{}, false
	}
	tool := slices.IndexFunc(words, func(word string) bool { return ProgramName(word) == "kiln" })
	if tool < 0 || tool+1 == len(words) || words[tool+1] != "gen" {
		return Record{}, false
	}
	args, ok := Expand(words[tool+2:], file, pkg)
	call, err := Parse(args)
	if !ok || err != nil || call.Check {
		return Record{}, false
	}
	for _, pattern := range call.Packages {
		ok = ok && path.Clean(pattern) == "."
	}
	for _, name := range call.Files {
		ok = ok && filepath.Dir(name) == "."
		call.Recipe.AddFile(filepath.Base(name))
	}
	return Record{call.Recipe, call.Tags, true}, ok
}

// Expand fills in the variables that go generate sets for a file and its package. It reports false if there are others.
func Expand(args []string, file, pkg string) (expanded []string, ok bool) {
	variables := map[string]string{"GOFILE": file, "GOPACKAGE": pkg, "DOLLAR": "$"}
	ok = true
	for _, arg := range args {
		expanded = append(expanded, os.Expand(arg, func(name string) string {
			value, known := variables[name]
			ok = ok && known
			return value
		}))
	}
	return expanded, ok
}

// ProgramName returns the name of the program that a word stands for: under go tool, under go run, or on its own.
func ProgramName(word string) string {
	name, _, _ := strings.Cut(path.Base(strings.ReplaceAll(word, `\`, "/")), "@")
	return strings.TrimSuffix(name, ".exe")
}
