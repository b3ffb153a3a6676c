package main

import (
	"errors"
	"slices"

	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/json"
)

var (
	kilnJSON = contestant{
		name:      "kiln",
		about:     "generated code, default options",
		marshal:   json.Marshal,
		unmarshal: json.Unmarshal,
		ready:     requireGenerated,
	}
	kilnAppend = contestant{
		name:    "kiln-append",
		about:   "generated code, appending to a reused buffer",
		marshal: reusingBuffer(json.Append),
		ready:   requireGenerated,
	}
	kilnEngine = contestant{
		name:      "kiln-engine",
		about:     "the reflection engine, default options",
		form:      workload.Plain,
		marshal:   json.Marshal,
		unmarshal: json.Unmarshal,
	}
)

// reusingBuffer returns a marshal function whose result lasts until its next call.
func reusingBuffer(appendTo func([]byte, any) ([]byte, error)) func(any) ([]byte, error) {
	var buf []byte
	return func(v any) (_ []byte, err error) {
		buf, err = appendTo(buf[:0], v)
		return buf, err
	}
}

// requireGenerated keeps the engine, which stands in for stale code, from being timed as generated code.
func requireGenerated(w workload.Workload) error {
	if !slices.ContainsFunc(generatedChecks, func(check func(any) bool) bool { return check(w.New(workload.Generated)) }) {
		return errors.New("its generated code is missing or stale: run go generate ./workload")
	}
	return nil
}

var generatedChecks = []func(any) bool{
	isGenerated[workload.ColorGroup],
	isGenerated[workload.Example],
	isGenerated[workload.Twitter],
	isGenerated[workload.Catalog],
	isGenerated[workload.Canada],
	isGenerated[workload.SourceTree],
	isGenerated[workload.Bundle],
	isGenerated[workload.Unicode],
}

// isGenerated reports whether v is a *T and generated code serves T.
func isGenerated[T any](v any) bool {
	_, ok := v.(*T)
	return ok && json.For[T](json.Options{}).Generated()
}
