package main

import (
	"errors"

	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

// requireGenerated keeps the engine, which stands in for stale code, from being timed as generated code.
func requireGenerated(format string) func(workload.Workload) error {
	return func(w workload.Workload) error {
		for _, check := range generatedChecks {
			if check(w.New(workload.Generated))[format] {
				return nil
			}
		}
		return errors.New("its generated code is missing or stale: run go generate ./workload")
	}
}

var generatedChecks = []func(any) map[string]bool{
	generatedFormats[workload.ColorGroup],
	generatedFormats[workload.Example],
	generatedFormats[workload.Twitter],
	generatedFormats[workload.Catalog],
	generatedFormats[workload.Canada],
	generatedFormats[workload.SourceTree],
	generatedFormats[workload.Bundle],
	generatedFormats[workload.Unicode],
}

// generatedFormats says in which formats generated code serves T, if v is a *T.
func generatedFormats[T any](v any) map[string]bool {
	if _, ok := v.(*T); !ok {
		return nil
	}
	return map[string]bool{
		"json":    json.For[T](json.Options{}).Generated(),
		"msgpack": msgpack.For[T](msgpack.Options{}).Generated(),
		"cbor":    cbor.For[T](cbor.Options{}).Generated(),
		"binc":    binc.For[T](binc.Options{}).Generated(),
		"simple":  simple.For[T](simple.Options{}).Generated(),
	}
}
