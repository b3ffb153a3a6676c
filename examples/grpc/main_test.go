package main

import (
	"strings"
	"testing"

	"github.com/kiln/kiln"
)

func TestBothProtocolsAnswer(t *testing.T) {
	var out strings.Builder
	if err := run(&out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`HTTP: {"id":1,"lines":[{"sku":"pot","quantity":2}],"placed":"2`, "gRPC: {ID:2 Lines:[{SKU:lid Quantity:1}] Placed:2"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the output lacks %q:\n%s", want, &out)
		}
	}
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
}
