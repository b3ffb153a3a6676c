module github.com/kiln/kiln

go 1.26.0

require (
	github.com/rogpeppe/go-internal v1.16.0
	golang.org/x/sys v0.50.0
	golang.org/x/tools v0.53.0
)

require (
	github.com/google/pprof v0.0.0-20261118010117-084b33a85f63
	github.com/segmentio/asm v1.2.1
	golang.org/x/mod v0.44.0
	golang.org/x/text v0.44.0
	google.golang.org/protobuf v1.36.12
)

require golang.org/x/sync v0.25.0 // indirect

tool github.com/kiln/kiln/cmd/kiln
