// Bench compares Kiln with the libraries of its own formats, and prints a table for each suite.
// Command publish runs it, and the others beside it, for docs/benchmarks.md.
//
// Run it in this folder, after make bench-fixtures. One suite takes about ten seconds:
//
//	go run . -suites messages
//	go run . -suites binary-messages -formats cbor -directions append
//	go run . -suites producers -workloads jackson,tweets -time 240ms
//	go run . -suites json -directions decode -workloads twitter,citm -full
//
// A profile, and a count of instructions, want one contestant:
//
//	go build
//	./bench -suites messages -directions decode -contestants kiln -time 1s -cpuprofile cpu.prof
//	GOGC=off GODEBUG=asyncpreemptoff=1 valgrind --tool=callgrind --toggle-collect='*countedPasses' \
//		./bench -suites messages -directions decode -contestants kiln -workloads links -passes 10
//
// The same cases are ordinary benchmarks too, named suite/direction/workload/contestant:
//
//	go test -bench '/json/decode/twitter/^kiln$' -cpu 1
package main

import "github.com/kiln/kiln/bench/harness"

func main() { harness.Main(suites...) }
