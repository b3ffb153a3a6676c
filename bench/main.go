// Bench compares Kiln with the libraries of its own formats, and prints tables in Markdown.
// Command publish runs it, and the others beside it, for docs/benchmarks.md.
//
// Run it in this folder. Without flags it measures everything in a few minutes:
//
//	go run . -suites json -directions decode -workloads twitter,citm -time 1s
//	go run . -suites binary -directions decode,append -contestants kiln-cbor,msgp
//	go run . -suites json -contestants kiln -workloads canada -time 5s -cpuprofile cpu.prof
//
// The same cases are ordinary benchmarks too, named suite/direction/workload/contestant:
//
//	go test -bench '/json/decode/twitter/^kiln$' -cpu 1
package main

import "github.com/kiln/kiln/bench/harness"

func main() { harness.Main(suites...) }
