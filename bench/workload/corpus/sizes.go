package corpus

import (
	"fmt"
	"math/rand/v2"
)

// Click is a flat message of about 80 bytes.
//
//easyjson:json
type Click struct {
	ID      int64   `json:"id"`
	Kind    string  `json:"kind"`
	Page    string  `json:"page"`
	Seconds float64 `json:"seconds"`
	Mobile  bool    `json:"mobile"`
}

// ClickDocument holds a [Click].
const ClickDocument = `{"id":48151623,"kind":"click","page":"/cart/items","seconds":1.25,"mobile":true}`

// Batch is a message of about 500 kB, whose records all differ.
//
//easyjson:json
type Batch struct {
	Visits []Visit `json:"visits"`
}

// Visit is one record of a batch.
type Visit struct {
	ID       int64    `json:"id"`
	Visitor  string   `json:"visitor"`
	Pages    []string `json:"pages"`
	Seconds  float64  `json:"seconds"`
	Returned bool     `json:"returned"`
}

// NewBatch makes up a batch.
func NewBatch(random *rand.Rand) Batch {
	visits := make([]Visit, 2927)
	for i := range visits {
		visits[i] = Visit{
			ID:       random.Int64N(1e12),
			Visitor:  fmt.Sprintf("visitor%d@example.com", random.IntN(1e6)),
			Seconds:  float64(random.IntN(1e5)) / 100,
			Returned: random.IntN(2) == 0,
		}
		for range 1 + random.IntN(6) {
			visits[i].Pages = append(visits[i].Pages, fmt.Sprintf("/products/%d", random.IntN(1e7)))
		}
	}
	return Batch{visits}
}
