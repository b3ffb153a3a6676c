// Apigen writes api.go in the packages of the four binary formats, from one
// template, so that they cannot drift apart and each still has its own documentation.
package main

import (
	"bytes"
	_ "embed"
	"go/format"
	"log"
	"os"
	"path/filepath"
	"text/template"
)

//go:embed api.go.tmpl
var source string

// A target is one format: its package, and its name in prose and in package format.
type target struct{ Package, Name string }

var targets = []target{
	{"msgpack", "MessagePack"},
	{"cbor", "CBOR"},
	{"binc", "Binc"},
	{"simple", "Simple"},
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: apigen MODULE-ROOT")
	}
	api := template.Must(template.New("api").Parse(source))
	for _, t := range targets {
		var text bytes.Buffer
		if err := api.Execute(&text, t); err != nil {
			log.Fatal(err)
		}
		formatted, err := format.Source(text.Bytes())
		if err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(os.Args[1], t.Package, "api.go"), formatted, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
