package main

import (
	"strings"
	"testing"

	"github.com/kiln/kiln"
)

// A test like this one belongs in every package that has generated code.
func TestGeneratedCodeIsCurrent(t *testing.T) {
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
}

func TestRoundTrip(t *testing.T) {
	var output strings.Builder
	if err := roundTrip(&output, "order.json"); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`{"sku":"CLAY-10KG","quantity":4,"price":18.5}`, "Generated code: true"} {
		if !strings.Contains(output.String(), want) {
			t.Errorf("the output lacks %s:\n%s", want, &output)
		}
	}
}
