package record

import (
	"fmt"
	"math/rand/v2"

	"github.com/kiln/kiln/bench/traffic/fake"
)

// Index holds three large maps, of numbers, strings and structs.
type Index struct {
	Hits     map[string]int64   `json:"hits"`     // by path
	Messages map[string]string  `json:"messages"` // by dotted name, so that many keys start alike
	Accounts map[string]Account `json:"accounts"` // by random ID
}

// An Account is a small record.
type Account struct {
	Email   string `json:"email"`
	Credits int    `json:"credits"`
	Active  bool   `json:"active"`
}

// NewIndex makes up a document.
func NewIndex(r *rand.Rand) Index {
	return Index{
		Hits: entries(5000, func() (string, int64) {
			return fmt.Sprintf("/%s/%d", fake.Phrase(r, 2, "/"), r.IntN(1e4)), int64(300 * r.ExpFloat64())
		}),
		Messages: entries(2500, func() (string, string) {
			return fake.Pick(r, "admin.", "checkout.", "errors.", "settings.") + fake.Phrase(r, 3, "."), fake.Phrase(r, 8, " ")
		}),
		Accounts: entries(2500, func() (string, Account) {
			return fake.HexID(r), Account{fake.Phrase(r, 2, ".") + "@example.com", r.IntN(5000), r.IntN(4) > 0}
		}),
	}
}

// entries returns a map of n different keys.
func entries[V any](n int, next func() (string, V)) map[string]V {
	m := make(map[string]V, n)
	for len(m) < n {
		key, value := next()
		m[key] = value
	}
	return m
}
