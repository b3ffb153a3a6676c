package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/internal/measure"
)

func TestPrintHeat(t *testing.T) {
	h := heat{
		suite: &suite{title: "Test", comparisons: []comparison{
			{"a", []string{"b", "c", "absent"}},
			{"a", []string{"c"}},
			{"absent", []string{"a"}},
		}},
		direction:   decode,
		workloads:   []workload.Workload{{Name: "small"}, {Name: "large"}},
		contestants: []contestant{{name: "a"}, {name: "b"}, {name: "c"}},
	}
	took := func(ns float64, size int) score {
		return score{measure.Result{Times: []float64{0.9 * ns, ns, 1.1 * ns}, Allocs: 2, Bytes: float64(size)}, size}
	}
	var out strings.Builder
	printHeat(&out, h, []outcome{
		{"a": took(100, 100), "b": took(400, 100), "c": took(200, 100)},
		{"a": took(5e5, 2e6), "b": took(4e6, 2e6), "c": {Result: measure.Result{Err: errors.New("it lies")}}},
	})

	const want = `
## Test: decode

| MB/s, or time |      small |    large | geomean MB/s |
| ------------- | ---------: | -------: | -----------: |
| a             | 100 ns ±5% | 4000 ±5% |         2000 |
| b             | 400 ns ±5% |  500 ±5% |          354 |
| c             | 200 ns ±5% |    wrong |            - |

| times faster            | small | large | geomean |
| ----------------------- | ----: | ----: | ------: |
| a than the best of b, c |  2.00 |  8.00 |    4.00 |
| a than c                |  2.00 |     - |       - |

| allocations (bytes) |     small |      large |
| ------------------- | --------: | ---------: |
| a                   | 2 (100 B) | 2 (2.0 MB) |
| b                   | 2 (100 B) | 2 (2.0 MB) |
| c                   | 2 (100 B) |      wrong |

c is not timed on large: it lies
`
	if got := out.String(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
