package record

// The types here hold about a third of the members of another's messages, and are read from JSON alone.

//msgp:ignore PartialQuake PartialEmoji PartialMatch PartialRequest PartialTweet PartialUser

// PartialQuake reads a [Quake].
type PartialQuake struct {
	Properties struct {
		Magnitude    float64 `json:"mag"`
		Place        string  `json:"place"`
		Time         int64   `json:"time"`
		URL          string  `json:"url"`
		Alert        *string `json:"alert"`
		Tsunami      int     `json:"tsunami"`
		Significance int     `json:"sig"`
		Type         string  `json:"type"`
	} `json:"properties"`
	ID string `json:"id"`
}

// PartialEmoji reads an [Emoji].
type PartialEmoji struct {
	Emoji   string   `json:"emoji"`
	Aliases []string `json:"aliases"`
}

// PartialMatch reads a [Match].
type PartialMatch struct {
	HomeTeam  string `json:"home_team"`
	HomeScore *int   `json:"home_score"`
}

// PartialRequest reads a [Request].
type PartialRequest struct {
	Time    int64   `json:"time"`
	Method  string  `json:"method"`
	Path    string  `json:"path"`
	Status  int     `json:"status"`
	Seconds float64 `json:"seconds"`
	Client  struct {
		IP      string `json:"ip"`
		Country string `json:"country"`
	} `json:"client"`
	Upstream string `json:"upstream"`
}

// PartialTweet reads a status of the twitter document.
type PartialTweet struct {
	CreatedAt         string      `json:"created_at"`
	ID                int64       `json:"id"`
	Text              string      `json:"text"`
	InReplyToStatusID *int64      `json:"in_reply_to_status_id"`
	User              PartialUser `json:"user"`
	RetweetCount      int         `json:"retweet_count"`
	FavoriteCount     int         `json:"favorite_count"`
	Lang              string      `json:"lang"`
}

// PartialUser reads a user of the twitter document.
type PartialUser struct {
	ID              int64   `json:"id"`
	Name            string  `json:"name"`
	ScreenName      string  `json:"screen_name"`
	Location        string  `json:"location"`
	Description     string  `json:"description"`
	URL             *string `json:"url"`
	Protected       bool    `json:"protected"`
	FollowersCount  int     `json:"followers_count"`
	CreatedAt       string  `json:"created_at"`
	Verified        bool    `json:"verified"`
	StatusesCount   int     `json:"statuses_count"`
	Lang            string  `json:"lang"`
	ProfileImageURL string  `json:"profile_image_url_https"`
}
