# The folders that are Go modules of their own, the root first.
MODULES := . bench interop interop/easyjson interop/gocodec interop/web internal/simd/_asm
# Those besides the root that hold Kiln's output.
GENERATING := bench interop interop/easyjson interop/gocodec

STATICCHECK_VERSION := v0.8.2
STATICCHECK := $(CURDIR)/bin/staticcheck-$(STATICCHECK_VERSION)

# All but the command's scripts, which build their own programs.
LIBRARY = $(shell go list ./... | grep -v /cmd/)

# For code that is only compiled, where optimising would be most of the time.
QUICK_BUILD := go build -gcflags='all=-N -l' ./...

.PHONY: demo test test-race test-purego test-bench test-interop lint cross generate check-generated bench bench-quick

demo:
	go generate ./examples/...
	go run ./examples/orders examples/orders/order.json

test:
	go test ./...

test-race:
	go test -race $(LIBRARY)

test-purego:
	go test -tags purego $(LIBRARY)

test-bench:
	cd bench && go test ./...
	KILN_TEST_PEERS=1 go test ./cmd/kiln -run TestBench/peers

# The tests against Python need KILN_PYTHON: see docs/development.md.
test-interop:
	for module in $(filter interop%,$(MODULES)); do (cd $$module && go test ./...) || exit 1; done

lint: $(STATICCHECK)
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	for module in $(MODULES); do (cd $$module && go build -o /dev/null ./... && go vet ./... && $(STATICCHECK) ./... && go mod tidy -diff) || exit 1; done
	go vet -tags purego ./...
	$(STATICCHECK) -tags purego ./...

$(STATICCHECK):
	GOBIN=$(CURDIR)/bin go install honnef.co/go/tools/cmd/staticcheck@$(STATICCHECK_VERSION)
	mv bin/staticcheck $@

cross:
	GOARCH=arm64 $(QUICK_BUILD)
	GOARCH=386 $(QUICK_BUILD)
	GOOS=windows $(QUICK_BUILD)
	GOOS=js GOARCH=wasm $(QUICK_BUILD)

generate:
	go generate ./...
	for module in $(GENERATING); do (cd $$module && go tool kiln gen ./...) || exit 1; done

# Fails if Kiln's output, the assembly, a table or a format's API is not what its source gives.
check-generated:
	go run ./cmd/kiln gen -check ./...
	for module in $(GENERATING); do (cd $$module && go tool kiln gen -check ./...) || exit 1; done
	go generate ./internal/simd ./internal/num ./internal/pack
	git diff --exit-code -- internal/simd internal/num "*/api.go"

# Rewrites docs/benchmarks.md and its charts. The machine should be idle.
bench:
	cd bench && go run ./publish

bench-quick:
	cd bench && go run ./publish -quick
