package main

import (
	"os"
	"strings"
	"testing"
)

// The fixture's go:generate lines write its schemas, which are committed for reading.
func TestSchemasOfTheFixtureAreCurrent(t *testing.T) {
	t.Chdir("../../internal/test/fixture/contract")
	text, err := os.ReadFile("contract.go")
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for line := range strings.Lines(string(text)) {
		if args, ok := strings.CutPrefix(line, "//go:generate go tool kiln "); ok {
			var messages strings.Builder
			if status := run(append(strings.Fields(args), "-check"), &messages, &messages); status != exitOK || messages.Len() > 0 {
				t.Errorf("kiln %s%s", args, &messages)
			}
			checked++
		}
	}
	if checked == 0 {
		t.Error("the fixture has no such lines")
	}
}
