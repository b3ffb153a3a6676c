module github.com/kiln/kiln/interop/gocodec

go 1.26.0

replace github.com/kiln/kiln => ../..

require (
	github.com/kiln/kiln v0.0.0
	github.com/ugorji/go/codec v1.2.12
	golang.org/x/tools v0.53.0
)

require (
	github.com/google/pprof v0.0.0-20261118010117-084b33a85f63 // indirect
	github.com/rogpeppe/go-internal v1.16.0 // indirect
	github.com/segmentio/asm v1.2.1 // indirect
	github.com/ugorji/go/codec/codecgen v1.2.12 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	google.golang.org/protobuf v1.36.12 // indirect
)

tool (
	github.com/kiln/kiln/cmd/kiln
	github.com/ugorji/go/codec/codecgen
)
