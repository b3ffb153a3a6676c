package shapes

import (
	"fmt"
	"math/rand/v2"
)

// Index holds three large maps, of numbers, strings and structs.
//
//kiln:generate
type Index struct {
	Hits     map[string]int64   `json:"hits"`     // by path
	Messages map[string]string  `json:"messages"` // by dotted name, so that many keys start alike
	Accounts map[string]Account `json:"accounts"` // by random ID
}

type plainIndex Index

// An Account is a small record.
type Account struct {
	Email   string `json:"email"`
	Credits int    `json:"credits"`
	Active  bool   `json:"active"`
}

func newIndex(r *rand.Rand) Index {
	return Index{
		Hits: entries(5000, func() (string, int64) {
			return fmt.Sprintf("/%s/%d", phrase(r, 2, "/"), r.IntN(1e4)), int64(300 * r.ExpFloat64())
		}),
		Messages: entries(2500, func() (string, string) {
			return pick(r, "admin.", "checkout.", "errors.", "settings.") + phrase(r, 3, "."), phrase(r, 8, " ")
		}),
		Accounts: entries(2500, func() (string, Account) {
			return hexID(r), Account{phrase(r, 2, ".") + "@example.com", r.IntN(5000), r.IntN(4) > 0}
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

func hexID(r *rand.Rand) string { return fmt.Sprintf("%016x", r.Uint64()) }
