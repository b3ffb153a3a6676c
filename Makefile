# The folders that are Go modules of their own, the root first.
MODULES := . bench interop interop/easyjson interop/gocodec interop/protobuf interop/schemas interop/web examples/grpc internal/kernel/simd/_asm
# Other generators' output that is too large to commit. Each file comes from a directive in its folder.
BENCH_PEERS := bench/workload/corpus/corpus_msgp.go bench/workload/corpus/corpus_easyjson.go bench/traffic/record/record_msgp.go \
	bench/protobuf/messages/trace.pb.go
INTEROP_PEERS := interop/shape/common_msgp.go interop/easyjson/speed/original/twitter_easyjson.go \
	interop/gocodec/speed/original/twitter_codec.go
PROTOBUF_TEST_MESSAGES := interop/protobuf/testprotos/test/test.pb.go

STATICCHECK_VERSION := v0.8.2
STATICCHECK := $(CURDIR)/bin/staticcheck-$(STATICCHECK_VERSION)

APIDIFF_VERSION := v0.0.0-20261121134650-e1094eeca1b5
APIDIFF := $(CURDIR)/bin/apidiff-$(APIDIFF_VERSION)

NEXT_GO := go1.27.3
# Staticcheck reads only the language of the toolchain that has built it.
NEXT_STATICCHECK := $(STATICCHECK)-$(NEXT_GO)

# The packages with files that only that toolchain builds.
NEXT_ONLY = $(sort $(dir $(shell grep -rlE --include='*.go' --exclude-dir=testdata --exclude-dir=bench --exclude-dir=interop '^//go:build go1\.27' .)))

# All but the command's scripts, which build their own programs.
LIBRARY = $(shell go list ./... | grep -v /cmd/)
# What runs in users' programs: the library less the parts of the command.
RUNTIME = $(shell go list ./... | grep -vE '/(cmd|internal/tool)(/|$$)')
# All but the tests' large bodies of generated code.
PRODUCT = $(shell go list -f '{{if .GoFiles}}{{.ImportPath}}{{end}}' ./... | grep -v /internal/test/)
# The packages with files that only purego builds.
TWINNED = $(sort $(dir $(shell grep -rlE --include='*.go' --exclude-dir=testdata '^//go:build (.* )?purego' .)))

# Vetting is left to lint. The scripts compile programs, which on a cold cache can outlast the default timeout.
GO_TEST := go test -vet=off -timeout 30m
# For builds that share nothing with the usual one, and so lose nothing in the cache by other flags.
NO_DEBUG := -gcflags=all=-dwarf=false
# For code that is only compiled, where optimising would be most of the time.
UNOPTIMISED := -gcflags='all=-dwarf=false -N -l' -ldflags=-w
# The fixtures have types that no format can hold, so the generator's warnings are shown only with an error.
QUIETLY = output=$$($(1) 2>&1) || { echo "$$output"; exit 1; }

.PHONY: demo test test-race test-checkptr test-purego test-386 test-arm64 test-s390x test-next-go test-bench test-interop
.PHONY: fuzz lint cross generate check-generated check-api record-api bench bench-quick
.PHONY: fixtures bench-fixtures interop-fixtures

demo:
	go generate ./examples/...
	go run ./examples/csvimport examples/csvimport/invoices.csv
	mkdir -p bin && go run ./examples/eventlog bin/account.log 250 demo

# Large generated files are not committed. Kiln rewrites only those that are out of date.
fixtures:
	@$(call QUIETLY,go tool kiln gen ./internal/test/...)

bench-fixtures: $(BENCH_PEERS)
	cd bench && go tool kiln gen ./...

interop-fixtures: $(INTEROP_PEERS) $(PROTOBUF_TEST_MESSAGES)
	for module in interop interop/easyjson interop/gocodec interop/protobuf; do (cd $$module && go tool kiln gen ./...) || exit 1; done

bench/protobuf/messages/trace.pb.go: $(wildcard bench/protobuf/regenerate/*)

$(PROTOBUF_TEST_MESSAGES): interop/protobuf/regenerate/main.go interop/protobuf/go.mod
	cd interop/protobuf/testprotos && go generate .

.SECONDEXPANSION:
$(BENCH_PEERS) $(INTEROP_PEERS): $$(shell git ls-files '$$(@D)/*.go')
	cd $(@D) && go generate -skip 'tool kiln' .

test test-race test-checkptr test-purego test-386 test-arm64 test-s390x test-next-go cross: fixtures
test-bench bench bench-quick: bench-fixtures
test-interop: fixtures interop-fixtures
fuzz lint generate: fixtures bench-fixtures interop-fixtures

test:
	$(GO_TEST) ./...

test-race:
	$(GO_TEST) -race -short $(NO_DEBUG) $(LIBRARY)

# The race detector has checkptr too, but its build leaves out the unchecked loads and stores.
test-checkptr:
	GODEBUG=clobberfree=1 $(GO_TEST) -short -gcflags='./...=-d=checkptr -dwarf=false' $(addprefix ./internal/kernel/,arena num simd) ./test/stress

test-purego:
	$(GO_TEST) -tags purego $(LIBRARY)

test-386:
	GOARCH=386 $(GO_TEST) -short $(NO_DEBUG) $(if $(filter x86_64,$(shell uname -m)),,-exec qemu-i386) $(RUNTIME)

test-arm64:
	GOARCH=arm64 $(GO_TEST) -short $(NO_DEBUG) -exec qemu-aarch64 $(RUNTIME)

test-s390x:
	GOARCH=s390x $(GO_TEST) -short $(NO_DEBUG) -exec qemu-s390x $(RUNTIME)

# Package json/v2, and the fixture for its methods, exist only under this toolchain.
test-next-go:
	GOTOOLCHAIN=$(NEXT_GO) $(GO_TEST) -short ./...
	GOTOOLCHAIN=$(NEXT_GO) $(GO_TEST) ./json/v2 ./internal/format/json/v2
	GOTOOLCHAIN=$(NEXT_GO) $(GO_TEST) -short -tags purego $(NO_DEBUG) ./json/v2 ./internal/format/json/v2
	cd interop/schemas && GOTOOLCHAIN=$(NEXT_GO) $(GO_TEST) -run 'Agrees|TypeScriptAccepts' .
	GOTOOLCHAIN=$(NEXT_GO) go run ./cmd/kiln gen -check ./internal/test/fixture/streaming

test-bench:
	cd bench && $(GO_TEST) ./...
	KILN_TEST_PEERS=1 $(GO_TEST) ./cmd/kiln -run TestBench/peers

# The tests against Python and TypeScript need KILN_PYTHON and KILN_TSC: see docs/development.md.
test-interop:
	for module in $(filter interop% examples%,$(MODULES)); do (cd $$module && $(GO_TEST) ./...) || exit 1; done

# FUZZTIME is the time for each target, and FUZZ chooses among them: see docs/development.md.
fuzz:
	NEXT_GO=$(NEXT_GO) scripts/fuzz

# Staticcheck compiles all that it checks, which builds the packages that have no tests.
lint: $(STATICCHECK) $(NEXT_STATICCHECK)
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	for module in $(MODULES); do (cd $$module && go vet ./... && $(STATICCHECK) ./... && go mod tidy -diff) || exit 1; done
	go vet -tags purego $(TWINNED)
	$(STATICCHECK) -tags purego $(TWINNED)
	export GOTOOLCHAIN=$(NEXT_GO) && go vet $(NEXT_ONLY) && $(NEXT_STATICCHECK) $(NEXT_ONLY)
	export GOTOOLCHAIN=$(NEXT_GO) && cd interop/schemas && go vet . && $(NEXT_STATICCHECK) .
	export GOTOOLCHAIN=$(NEXT_GO) && cd bench && go vet ./contestants && $(NEXT_STATICCHECK) ./contestants

$(NEXT_STATICCHECK): export GOTOOLCHAIN = $(NEXT_GO)
$(STATICCHECK) $(NEXT_STATICCHECK):
	GOBIN=$(CURDIR)/bin go install honnef.co/go/tools/cmd/staticcheck@$(STATICCHECK_VERSION)
	mv bin/staticcheck $@

# The first two have the flags of their tests, so nothing is compiled twice.
cross:
	GOARCH=arm64 go build $(NO_DEBUG) ./...
	GOARCH=386 go build $(NO_DEBUG) ./...
	GOOS=windows go build $(UNOPTIMISED) $(PRODUCT)
	GOOS=js GOARCH=wasm go build $(UNOPTIMISED) $(PRODUCT)

generate:
	go generate ./...
	GOTOOLCHAIN=$(NEXT_GO) go generate ./internal/test/fixture/streaming

# Fails if a committed file that is generated, be it Kiln's output, assembly, a table or a format's API, is out of date.
check-generated: bench-fixtures interop-fixtures
	@$(call QUIETLY,go tool kiln gen ./...)
	go generate ./internal/kernel/simd ./internal/kernel/num ./internal/format/pack
	git diff --exit-code -- $$(git grep -l '^// Code generated' -- '*.go' '*.s')

# Fails if the users' API has an incompatible change that is not listed. See docs/compatibility.md.
check-api: $(APIDIFF)
	APIDIFF=$(APIDIFF) scripts/check-api

# Makes the work tree the release that check-api compares with.
record-api: $(APIDIFF)
	APIDIFF=$(APIDIFF) scripts/check-api -record

$(APIDIFF):
	GOBIN=$(CURDIR)/bin go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)
	mv bin/apidiff $@

# Rewrites docs/benchmarks.txt and the charts. The machine should be idle.
bench:
	cd bench && go run ./publish

bench-quick:
	cd bench && go run ./publish -quick
