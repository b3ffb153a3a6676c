module github.com/kiln/kiln

go 1.26.0

require (
	github.com/rogpeppe/go-internal v1.16.0
	golang.org/x/sys v0.50.0
	golang.org/x/tools v0.53.0
)

require github.com/segmentio/asm v1.2.1

tool github.com/kiln/kiln/cmd/kiln
