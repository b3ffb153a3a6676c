package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln/internal/test/shareddata"
	"github.com/kiln/kiln/internal/tool/measure"
)

// run fails unless both write the same bytes and read the same values.
func TestBothGiveTheSameResults(t *testing.T) {
	shareddata.Path(t, document)
	var table strings.Builder
	if err := run(&table, measure.Options{Each: time.Millisecond, Rounds: 1}); err != nil {
		t.Fatal(err)
	}
	if rows := strings.Count(table.String(), "code |"); rows != 2*len(handles) {
		t.Errorf("the table has %d rows:\n%s", rows, &table)
	}
}

func TestBothHaveTheSameTypes(t *testing.T) {
	declarations := func(pkg string) string {
		source, err := os.ReadFile(pkg + "/twitter.go")
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimPrefix(string(source), "package "+pkg)
	}
	if declarations("original") != declarations("migrated") {
		t.Error("the two copies of twitter.go differ")
	}
}
