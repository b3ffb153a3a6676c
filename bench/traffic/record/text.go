package record

import (
	"math/rand/v2"
	"strings"

	"github.com/kiln/kiln/bench/traffic/fake"
)

// Articles is nearly all prose, in strings of up to some 20 kB.
type Articles struct {
	Articles []Article `json:"articles"`
}

// An Article has blank lines between the paragraphs of its body.
type Article struct {
	ID    int64  `json:"id"`
	Title string `json:"title"`
	Body  string `json:"body"`
}

// NewArticles makes up a document.
func NewArticles(r *rand.Rand) Articles {
	return Articles{fake.Several(50, func() Article {
		return Article{r.Int64N(1e9), fake.Sentence(r), strings.Join(fake.Several(3+r.IntN(50), func() string { return fake.Paragraph(r) }), "\n\n")}
	})}
}

// A Post is a message that is mostly prose, of up to some 4 kB.
type Post struct {
	ID     int64  `json:"id"`
	Author string `json:"author"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	Votes  int    `json:"votes"`
}

// NewPost makes up a post.
func NewPost(r *rand.Rand) Post {
	paragraphs := fake.Several(fake.Pick(r, 1, 1, 1, 2, 2, 3, 4, 7), func() string { return fake.Paragraph(r) })
	return Post{r.Int64N(1e9), fake.Phrase(r, 2, "_"), fake.Sentence(r), strings.Join(paragraphs, "\n\n"), int(12 * r.ExpFloat64())}
}

// An Email is mostly HTML, in which quotes, brackets and line ends need escapes.
type Email struct {
	From    string   `json:"from"`
	To      []string `json:"to"`
	Subject string   `json:"subject"`
	HTML    string   `json:"html"`
}

// NewEmail makes up an email.
func NewEmail(r *rand.Rand) Email {
	blocks := fake.Several(1+r.IntN(5), func() string {
		if r.IntN(3) == 0 {
			return `<p><a class="button" href="` + fake.URL(r) + `">` + fake.Phrase(r, 3, " ") + "</a></p>"
		}
		return "<p>" + fake.Paragraph(r) + "</p>"
	})
	return Email{
		From:    fake.Email(r),
		To:      fake.Several(fake.Pick(r, 1, 1, 1, 2, 4), func() string { return fake.Email(r) }),
		Subject: fake.Phrase(r, 7, " "),
		HTML:    "<html><body>\r\n" + strings.Join(blocks, "\r\n") + "\r\n</body></html>",
	}
}
