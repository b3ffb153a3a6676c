package shapes

import (
	"math/rand/v2"
	"strings"
)

// Articles is nearly all prose, in strings of up to some 20 kB.
//
//kiln:generate
type Articles struct {
	Articles []Article `json:"articles"`
}

type plainArticles Articles

// An Article has blank lines between the paragraphs of its body.
type Article struct {
	ID    int64  `json:"id"`
	Title string `json:"title"`
	Body  string `json:"body"`
}

func newArticles(r *rand.Rand) Articles {
	paragraph := func() string {
		return strings.Join(several(1+r.IntN(7), func() string { return sentence(r) }), " ")
	}
	return Articles{several(50, func() Article {
		return Article{r.Int64N(1e9), sentence(r), strings.Join(several(3+r.IntN(50), paragraph), "\n\n")}
	})}
}
