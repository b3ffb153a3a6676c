package probe

import "embed"

// Source holds the files that are laid into the user's module: all but this one, and a template for each library.
//
//go:embed assignments.go describe.go protocol.go samples.go serve.go *.tmpl
var Source embed.FS
