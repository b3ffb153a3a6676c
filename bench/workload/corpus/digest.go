package corpus

// Digest takes two members of each status in the twitter document, and skips the rest.
//
//easyjson:json
type Digest struct {
	Statuses []Headline `json:"statuses"`
}

// Headline is the part of a status that a digest keeps.
type Headline struct {
	ID   int64  `json:"id"`
	Text string `json:"text"`
}
