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

	"github.com/kiln/kiln/internal/format/catalog"
)

//go:embed api.go.tmpl
var source string

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: apigen MODULE-ROOT")
	}
	api := template.Must(template.New("api").Parse(source))
	for _, f := range catalog.All {
		if f.Family != "pack" {
			continue
		}
		var text bytes.Buffer
		if err := api.Execute(&text, f); err != nil {
			log.Fatal(err)
		}
		formatted, err := format.Source(text.Bytes())
		if err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(os.Args[1], f.Name, "api.go"), formatted, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
